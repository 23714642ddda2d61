function(passport_has_numpy result python)
  execute_process(COMMAND "${python}" -c "import numpy, sys; assert sys.version_info >= (3, 10)"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(PASSPORT_PYTHON python3 VALIDATOR passport_has_numpy REQUIRED
  DOC "Python 3.10 or later, with NumPy")
find_program(PASSPORT_LIT NAMES lit llvm-lit NAMES_PER_DIR HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
find_path(PASSPORT_FILECHECK_DIR FileCheck
  HINTS "${LLVM_TOOLS_BINARY_DIR}" "${LLVM_INSTALL_PREFIX}/libexec/llvm" REQUIRED)
# A build with no clang of its own gets its inputs from an installed one.
find_path(PASSPORT_TEST_CLANG_DIR clang
  HINTS "${LLVM_TOOLS_BINARY_DIR}" "${PASSPORT_CLANG_PREFIX}/bin" REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_subdirectory(Fuzz)

# Passes with deliberate mistakes, and their right counterparts.
foreach(plugin IN ITEMS Mistakes Slips Stranger Unaided)
  add_library(${plugin} MODULE Inputs/plugins/${plugin}.cpp)
  target_link_libraries(${plugin} PRIVATE Passport::Passport)
  target_compile_options(${plugin} PRIVATE -O0)
  set_target_properties(${plugin} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endforeach()

add_library(NoRTTI MODULE Inputs/plugins/NoRTTI.cpp)
target_link_libraries(NoRTTI PRIVATE Passport::LLVM)
target_compile_options(NoRTTI PRIVATE -O0 -fno-rtti)

# Loaded into the porter, to interrupt it at a chosen write.
add_library(Interrupter MODULE Inputs/hosts/interrupter.c)

# The porter's inputs. This target is never built; it gives linters and editors their flags.
file(GLOB passes Inputs/passes/*.cpp "${PROJECT_SOURCE_DIR}/examples/port/*.cpp")
add_library(LegacyPasses OBJECT EXCLUDE_FROM_ALL ${passes})
target_link_libraries(LegacyPasses PRIVATE Passport::Passport)

add_executable(passport-linked Inputs/hosts/Linked.cpp)
target_link_libraries(passport-linked PRIVATE Passport::Passport)
target_compile_options(passport-linked PRIVATE -O0)

add_test(NAME programs
  COMMAND "${PASSPORT_PYTHON}" "${PROJECT_SOURCE_DIR}/scripts/build_programs.py"
          --llvm-bin "${PASSPORT_TEST_CLANG_DIR}" --work "${PROJECT_BINARY_DIR}/work"
          "${CMAKE_CURRENT_BINARY_DIR}/programs")
set_tests_properties(programs PROPERTIES FIXTURES_SETUP programs)

# One CTest test for each lit test, so that CTest schedules and counts them.
file(GLOB_RECURSE tests RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
  CodeGen/*.test CodeGen/*.ll CodeGen/*.mir)
if(NOT PASSPORT_BUILD_PORTER)
  list(FILTER tests EXCLUDE REGEX "^CodeGen/Porter/")
endif()
foreach(test IN LISTS tests)
  add_test(NAME "${test}" COMMAND "${PASSPORT_LIT}" -v "${CMAKE_CURRENT_BINARY_DIR}/${test}")
  set_tests_properties("${test}" PROPERTIES FIXTURES_REQUIRED programs TIMEOUT 900
    SKIP_REGULAR_EXPRESSION "UNSUPPORTED: Passport")
endforeach()
