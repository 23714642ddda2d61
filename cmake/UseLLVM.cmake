# Defines Passport::LLVM from the LLVM that has been found: its headers, its shared
# library and the flags that code needs in order to share its class layouts.

if(NOT TARGET LLVM OR NOT LLVM_ENABLE_RTTI)
  message(FATAL_ERROR "Passport needs an LLVM built as one shared library, with RTTI; "
                      "the one in ${LLVM_DIR} is not")
endif()

# With assertions, the legacy manager makes virtual calls on the analyses that Passport lends.
if(LLVM_ENABLE_ASSERTIONS)
  message(FATAL_ERROR "Passport cannot run on an LLVM built with assertions, as the one in "
                      "${LLVM_DIR} is. Set LLVM_DIR to a build without them.")
endif()

if(NOT TARGET Passport::LLVM)
  add_library(Passport::LLVM INTERFACE IMPORTED GLOBAL)
  separate_arguments(_passport_llvm_flags NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  target_include_directories(Passport::LLVM INTERFACE ${LLVM_INCLUDE_DIRS})
  # Some of LLVM's classes have members only where assertions are on.
  target_compile_options(Passport::LLVM INTERFACE ${_passport_llvm_flags} -DNDEBUG)
  target_compile_features(Passport::LLVM INTERFACE cxx_std_17)
  target_link_libraries(Passport::LLVM INTERFACE LLVM)
endif()
