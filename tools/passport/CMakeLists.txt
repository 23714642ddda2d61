find_package(absl REQUIRED)
find_package(NLopt REQUIRED)
passport_embed(candidates.safetensors EmbeddedCandidates.inc)

# Everything but the subcommands' options. The unit tests link this, and no host does.
add_library(PassportTool STATIC
  Bench/Experiment.cpp
  Bench/HTMLReport.cpp
  Bench/JSONReport.cpp
  Bench/Manifest.cpp
  Bench/Meters.cpp
  Bench/ModuleCompiler.cpp
  Bench/Programs.cpp
  Bench/Summary.cpp
  Bench/TextReport.cpp
  Bench/WorkFolder.cpp
  Corpus/BitcodeInputs.cpp
  Corpus/CompileCommands.cpp
  Corpus/Corpus.cpp
  Corpus/CorpusWriter.cpp
  Corpus/ModuleFiles.cpp
  Diff/Activity.cpp
  Diff/Assembly.cpp
  Diff/Comparison.cpp
  Diff/Divergence.cpp
  Diff/Dumps.cpp
  Diff/MistakeSearch.cpp
  Diff/Reduce.cpp
  Diff/RunLines.cpp
  Diff/Side.cpp
  Diff/Survey.cpp
  Diff/TextDiff.cpp
  Diff/Traces.cpp
  Plot/RatioPlot.cpp
  Process/Clang.cpp
  Process/Llc.cpp
  Process/Parallel.cpp
  Process/Process.cpp
  Process/ScratchFile.cpp
  Process/Shutdown.cpp
  Process/Startup.cpp
  Train/Batches.cpp
  Train/Candidates.cpp
  Train/Checkpoint.cpp
  Train/Classifier.cpp
  Train/FunctionExtractor.cpp
  Train/Minimise.cpp
  Train/PolicyEvaluator.cpp
  Train/PolicySearch.cpp
  Train/Trainer.cpp
  Tune/TuneInputs.cpp
  Tune/Tuner.cpp
)
target_include_directories(PassportTool PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(PassportTool
  PUBLIC PassportCodeGen absl::btree absl::str_format absl::time
  PRIVATE NLopt::nlopt)
target_precompile_headers(PassportTool PRIVATE
  <absl/container/btree_set.h>
  <absl/strings/str_format.h>
  <absl/time/clock.h>
  <llvm/ADT/StringExtras.h>
  <llvm/Support/CommandLine.h>
  <llvm/Support/FileSystem.h>
  <llvm/Support/JSON.h>
  <random>)

add_executable(passport
  Bench/BenchCommand.cpp
  Build/DoctorCommand.cpp
  Build/FlagsCommand.cpp
  Corpus/CorpusCommand.cpp
  Diff/CheckCommand.cpp
  Diff/DiffCommand.cpp
  Diff/PipelineCommand.cpp
  Diff/StatusCommand.cpp
  Main.cpp
  Train/TrainCommand.cpp
  Tune/MergeCommand.cpp
  Tune/TuneCommand.cpp
)
add_executable(Passport::passport ALIAS passport)
target_link_libraries(passport PRIVATE PassportTool)
target_precompile_headers(passport REUSE_FROM PassportTool)
# It runs llc with the plugin, and does not link it.
add_dependencies(passport Passport)

foreach(target IN ITEMS PassportTool passport)
  # The command spends its time waiting for other programs, but for fitting networks.
  target_compile_options(${target} PRIVATE -ffp-contract=off $<$<CONFIG:Release>:-O1>)
  target_compile_definitions(${target} PRIVATE
    PASSPORT_VERSION="${PROJECT_VERSION}"
    PASSPORT_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
endforeach()
set_source_files_properties(Train/Classifier.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)

if(PASSPORT_BUILD_PORTER)
  add_subdirectory(Porter)
endif()
