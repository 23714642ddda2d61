find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(passport-unittests
  BenchTest.cpp
  CompatTest.cpp
  Harness.cpp
  ModelTest.cpp
  PipelineTest.cpp
  PlacementTest.cpp
  PortTest.cpp
  ProviderTest.cpp
  TrainingTest.cpp
)
target_link_libraries(passport-unittests PRIVATE PassportBench GTest::gmock GTest::gtest_main)
target_compile_definitions(passport-unittests PRIVATE
  PASSPORT_TEST_INPUTS="${PROJECT_SOURCE_DIR}/test/Inputs")
# The tests are slow to compile and quick to run.
target_compile_options(passport-unittests PRIVATE -O0)
gtest_discover_tests(passport-unittests)
