find_package(benchmark REQUIRED)

add_library(ManyModules OBJECT ManyModules.cpp)
target_link_libraries(ManyModules PUBLIC Passport::Passport benchmark::benchmark)
add_executable(passport-many-modules)
target_link_libraries(passport-many-modules PRIVATE ManyModules)

# The same loop under LeakSanitizer, which needs only to be linked in.
add_executable(passport-many-modules-lsan)
target_link_libraries(passport-many-modules-lsan PRIVATE ManyModules)
target_link_options(passport-many-modules-lsan PRIVATE -fsanitize=leak)

# It links the objects, as it times functions that the plugin does not export.
add_executable(passport-micro
  micro/Functions.cpp
  micro/Inference.cpp
  micro/Main.cpp
  micro/Passes.cpp
)
target_link_libraries(passport-micro PRIVATE PassportCodeGen benchmark::benchmark)
target_precompile_headers(passport-micro PRIVATE <passport/Pipeline.h> <benchmark/benchmark.h>)
add_test(NAME micro-benchmarks
  COMMAND passport-micro --benchmark_min_time=0.001
          "${PROJECT_SOURCE_DIR}/test/Inputs/cases/anonymous.ll")
# Google Benchmark exits with 0 after a case has failed.
set_tests_properties(micro-benchmarks PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")
