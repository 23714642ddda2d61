find_package(absl REQUIRED)
add_subdirectory("${PROJECT_SOURCE_DIR}/lib/CodeGen/Tune" Tune)
add_subdirectory("${PROJECT_SOURCE_DIR}/lib/CodeGen/Bench" Bench)

add_executable(passport
  Bench.cpp
  Check.cpp
  Corpus.cpp
  Diff.cpp
  Doctor.cpp
  Flags.cpp
  Llc.cpp
  Main.cpp
  Merge.cpp
  Parting.cpp
  Pipeline.cpp
  Reduce.cpp
  Status.cpp
  Train.cpp
  Tune.cpp
  TuneInputs.cpp
)
add_executable(Passport::passport ALIAS passport)
# It spends its time waiting for other programs.
target_compile_options(passport PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(passport PRIVATE
  PASSPORT_VERSION="${PROJECT_VERSION}"
  PASSPORT_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
target_link_libraries(passport PRIVATE PassportBench PassportTune)
# It runs llc with the plugin, and does not link it.
add_dependencies(passport Passport)
