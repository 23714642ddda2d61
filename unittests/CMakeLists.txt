find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(passport-unittests
  BenchTest.cpp
  CompatTest.cpp
  DivergenceTest.cpp
  Harness.cpp
  IRPassTest.cpp
  ModelTest.cpp
  ParserTest.cpp
  PipelineTest.cpp
  PlacementTest.cpp
  PolicyTest.cpp
  PortTest.cpp
  ProviderTest.cpp
  ThreadsTest.cpp
  TrainingTest.cpp
  TuningTest.cpp
)
target_link_libraries(passport-unittests PRIVATE PassportProperties GTest::gmock GTest::gtest_main)
target_compile_definitions(passport-unittests PRIVATE
  PASSPORT_LLVM_IS_SHARED=$<BOOL:${LLVM_LINK_LLVM_DYLIB}>
  PASSPORT_TEST_INPUTS="${PROJECT_SOURCE_DIR}/test/Inputs")
# The tests are slow to compile and quick to run.
target_compile_options(passport-unittests PRIVATE -O0)
target_precompile_headers(passport-unittests PRIVATE Harness.h)
# LLVM's library is not instrumented, so its allocators would leave our poison in place.
gtest_discover_tests(passport-unittests NO_PRETTY_VALUES
  PROPERTIES LABELS unit ENVIRONMENT ASAN_OPTIONS=allow_user_poisoning=0)
