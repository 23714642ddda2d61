add_library(PassportProperties OBJECT Properties.cpp)
target_include_directories(PassportProperties PUBLIC .)
target_link_libraries(PassportProperties PUBLIC PassportTool)

# Every build compiles it, so that it stays whole. Only a sanitized one can use it.
add_library(PassportFuzzMain OBJECT Main.cpp)
target_link_libraries(PassportFuzzMain PUBLIC PassportProperties)
set_target_properties(PassportProperties PassportFuzzMain PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
if(PASSPORT_BUILD_FUZZERS)
  add_executable(passport-fuzz)
  target_link_libraries(passport-fuzz PRIVATE PassportFuzzMain PassportProperties)
  target_link_options(passport-fuzz PRIVATE -fsanitize=fuzzer)
endif()
