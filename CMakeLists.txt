cmake_minimum_required(VERSION 3.25)
project(Passport VERSION 0.1.0 LANGUAGES C CXX)

option(PASSPORT_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(PASSPORT_WERROR "Treat warnings as errors" OFF)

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
include(cmake/UseLLVM.cmake)

add_compile_options(-Wall -Wextra $<$<BOOL:${PASSPORT_WERROR}>:-Werror>)

add_subdirectory(lib)
add_subdirectory(tools/passport)
include(cmake/Install.cmake)

if(PASSPORT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(test)
  add_subdirectory(unittests)
endif()
