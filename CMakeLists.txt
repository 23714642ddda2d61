cmake_minimum_required(VERSION 3.25)
project(Passport VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "New pass manager code generation and register allocation advisors for LLVM")

option(PASSPORT_BUILD_ADVICE "Build the advisors and their commands; OFF leaves the porting half" ON)
include(CMakeDependentOption)
cmake_dependent_option(PASSPORT_BUILD_TESTS "Build the tests, examples and benchmarks"
  ${PROJECT_IS_TOP_LEVEL} PASSPORT_BUILD_ADVICE OFF)
option(PASSPORT_BUILD_FUZZERS "Link passport-fuzz; the asan preset has the flags for it" OFF)
option(PASSPORT_BUILD_PORTER "Build 'passport port', which needs clang's libraries" ${PROJECT_IS_TOP_LEVEL})
option(PASSPORT_INSTALL "Add the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(PASSPORT_WERROR "Treat warnings as errors" OFF)
option(PASSPORT_ASSERTIONS "Check Passport's own invariants as it runs" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/Embed.cmake)
include(cmake/PassportAdvise.cmake)
include(cmake/FindRelease.cmake)
include(cmake/UseLLVM.cmake)
include(cmake/FindClang.cmake)

add_compile_options(-Wall -Wextra $<$<BOOL:${PASSPORT_WERROR}>:-Werror>)
add_compile_definitions($<$<BOOL:${PASSPORT_ASSERTIONS}>:PASSPORT_ASSERTIONS>)

add_subdirectory(lib)
add_subdirectory(tools/passport)
# The build folder has the shape of an installation.
configure_file(share/release.cfg share/passport/release.cfg COPYONLY)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
if(PASSPORT_INSTALL)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()

if(PASSPORT_BUILD_TESTS)
  enable_testing()
  # A developer's build may not have made the JIT's libraries, which these link.
  if(LLVM_LINK_LLVM_DYLIB)
    add_subdirectory(bench)
  endif()
  add_subdirectory(examples)
  add_subdirectory(test)
  add_subdirectory(unittests)
endif()
