# Each example is also a project of its own, for an installed Passport.
add_subdirectory(advisor)
# A developer's build may not have made the JIT's libraries.
if(LLVM_LINK_LLVM_DYLIB)
  add_subdirectory(jit)
endif()
add_subdirectory(pass)
