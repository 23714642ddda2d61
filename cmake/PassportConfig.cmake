# Defines Passport::Passport, which brings LLVM with it.

# LLVM's own package runs checks in C.
enable_language(C)
include("${CMAKE_CURRENT_LIST_DIR}/UseLLVM.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/PassportTargets.cmake")
