# Defines Passport::LLVM from the LLVM that has been found: its headers, its shared
# library and the flags that code needs in order to share its class layouts.

if(NOT TARGET LLVM OR NOT LLVM_ENABLE_RTTI)
  message(FATAL_ERROR "Passport needs an LLVM built as one shared library, with RTTI; "
                      "the one in ${LLVM_DIR} is not")
endif()

if(NOT TARGET Passport::LLVM)
  add_library(Passport::LLVM INTERFACE IMPORTED GLOBAL)
  separate_arguments(_passport_llvm_flags NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  target_include_directories(Passport::LLVM INTERFACE ${LLVM_INCLUDE_DIRS})
  # Some of LLVM's classes have members only where assertions are on.
  target_compile_options(Passport::LLVM INTERFACE
    ${_passport_llvm_flags} $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>)
  target_compile_features(Passport::LLVM INTERFACE cxx_std_17)
  target_link_libraries(Passport::LLVM INTERFACE LLVM)
endif()
