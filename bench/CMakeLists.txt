find_package(benchmark REQUIRED)

add_executable(passport-many-modules ManyModules.cpp)
target_link_libraries(passport-many-modules PRIVATE Passport::Passport benchmark::benchmark)

# The same loop under LeakSanitizer, which needs only to be linked in.
add_executable(passport-many-modules-lsan ManyModules.cpp)
target_link_libraries(passport-many-modules-lsan PRIVATE Passport::Passport benchmark::benchmark)
target_link_options(passport-many-modules-lsan PRIVATE -fsanitize=leak)
