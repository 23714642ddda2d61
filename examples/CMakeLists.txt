# Each example is also a project of its own, for an installed Passport.
add_subdirectory(advisor)
add_subdirectory(jit)
add_subdirectory(pass)
