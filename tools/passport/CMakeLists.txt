find_package(absl REQUIRED)
find_package(NLopt REQUIRED)

# Everything but the subcommands' options. The unit tests link this, and no host does.
add_library(PassportTool STATIC
  Bench/BuildExperiment.cpp
  Bench/Experiment.cpp
  Bench/HTMLReport.cpp
  Bench/JSONReport.cpp
  Bench/ModuleCompiler.cpp
  Bench/Programs.cpp
  Bench/Summary.cpp
  Bench/TextReport.cpp
  Build/Account.cpp
  Build/AdvisedBuild.cpp
  Build/Ccache.cpp
  Build/FreshObjects.cpp
  Build/Layouts.cpp
  Build/SavedModules.cpp
  Build/ShellBuild.cpp
  Corpus/BitcodeInputs.cpp
  Corpus/BuildDatabase.cpp
  Corpus/CompileCommands.cpp
  Corpus/Corpus.cpp
  Corpus/CorpusWriter.cpp
  Corpus/ModuleCommands.cpp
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
  Process/Checkpoint.cpp
  Process/Clang.cpp
  Process/Crashes.cpp
  Process/Descendants.cpp
  Process/Llc.cpp
  Process/OutputLock.cpp
  Process/Parallel.cpp
  Process/Process.cpp
  Process/ScratchFile.cpp
  Process/Shutdown.cpp
  Process/Startup.cpp
  Process/UserCommand.cpp
  Process/WorkFolder.cpp
  Run/Cachegrind.cpp
  Run/Manifest.cpp
  Run/Meters.cpp
  Run/Program.cpp
  Run/Provenance.cpp
  Run/Testbed.cpp
  Run/WorkloadBuild.cpp
  Train/Batches.cpp
  Train/Candidates.cpp
  Train/Classifier.cpp
  Train/CountedTrainer.cpp
  Train/CountedTraining.cpp
  Train/FunctionExtractor.cpp
  Train/History.cpp
  Train/Minimise.cpp
  Train/PolicyEvaluator.cpp
  Train/PolicySearch.cpp
  Train/Rules.cpp
  Train/Trainer.cpp
  Tune/BuiltProgram.cpp
  Tune/Climb.cpp
  Tune/RunTuner.cpp
  Tune/TuneInputs.cpp
  Tune/Tuner.cpp
)
target_include_directories(PassportTool PUBLIC .)
target_link_libraries(PassportTool
  PUBLIC PassportCodeGen absl::btree absl::str_format absl::strings absl::synchronization absl::time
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
  Build/BuildCommand.cpp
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
  Tune/RunTuning.cpp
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

find_path(PASSPORT_CLANG_INCLUDE clang/Tooling/Tooling.h
  HINTS "${LLVM_INSTALL_PREFIX}/include" NO_DEFAULT_PATH)
find_library(PASSPORT_CLANG_LIBRARY clang-cpp HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)

# Clang's library would slow every start of the command, so this is loaded only for -p.
if(PASSPORT_CLANG_INCLUDE AND PASSPORT_CLANG_LIBRARY)
  add_library(PassportCommands MODULE Corpus/ClangSplitter.cpp)
  target_include_directories(PassportCommands PRIVATE .)
  target_include_directories(PassportCommands SYSTEM PRIVATE "${PASSPORT_CLANG_INCLUDE}")
  target_link_libraries(PassportCommands PRIVATE Passport::LLVM "${PASSPORT_CLANG_LIBRARY}")
  set_target_properties(PassportCommands PROPERTIES
    PREFIX ""
    OUTPUT_NAME commands
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/passport"
    CXX_VISIBILITY_PRESET hidden)
  add_dependencies(PassportTool PassportCommands)
endif()

if(PASSPORT_BUILD_PORTER)
  add_subdirectory(Porter)
endif()
