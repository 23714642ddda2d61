# The advice half of the command.

find_package(NLopt REQUIRED)
target_sources(PassportTool PRIVATE
  Bench/Experiment.cpp
  Bench/HTMLReport.cpp
  Bench/JSONReport.cpp
  Bench/Programs.cpp
  Bench/Summary.cpp
  Bench/TextReport.cpp
  Build/Account.cpp
  Build/AdvisedBuild.cpp
  Build/Ccache.cpp
  Build/FreshObjects.cpp
  Build/SavedModules.cpp
  Build/UserCommand.cpp
  Corpus/BitcodeInputs.cpp
  Corpus/BuildDatabase.cpp
  Corpus/Clang.cpp
  Corpus/CompileCommands.cpp
  Corpus/Corpus.cpp
  Corpus/CorpusWriter.cpp
  Corpus/Modules.cpp
  Judge/Checkpoint.cpp
  Judge/CountJudge.cpp
  Judge/ScoreJudge.cpp
  Judge/SpeedMoves.cpp
  Plot/RatioPlot.cpp
  Run/BuiltProgram.cpp
  Run/Cachegrind.cpp
  Run/Layouts.cpp
  Run/LinkedProgram.cpp
  Run/Manifest.cpp
  Run/Meters.cpp
  Run/Program.cpp
  Run/Provenance.cpp
  Run/Timing.cpp
  Train/Batches.cpp
  Train/Candidates.cpp
  Train/Classifier.cpp
  Train/CountedTrainer.cpp
  Train/CountedTraining.cpp
  Train/FunctionExtractor.cpp
  Train/History.cpp
  Train/Minimise.cpp
  Train/PolicySearch.cpp
  Train/Rules.cpp
  Train/Trainer.cpp
  Tune/ByCounts.cpp
  Tune/ByScore.cpp
  Tune/Finalists.cpp
  Tune/OldEntries.cpp
  Tune/Tuner.cpp
)
# Where both of its packages are installed, either may be found, and both have the C interface.
target_link_libraries(PassportTool PRIVATE ${NLOPT_LIBRARIES})
target_sources(passport PRIVATE
  Bench/BenchCommand.cpp
  Build/BuildCommand.cpp
  Corpus/CorpusCommand.cpp
  Train/TrainCommand.cpp
  Tune/MergeCommand.cpp
  Tune/TuneCommand.cpp
)
target_compile_definitions(passport PRIVATE PASSPORT_HAS_ADVICE)
set_source_files_properties(Train/Classifier.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)

# Clang's library would slow every start of the command, so this is loaded only for -p. It must not
# bring a second shared LLVM.
if(TARGET Passport::Clang AND (NOT LLVM_LINK_LLVM_DYLIB OR PASSPORT_CLANG_PREFIX PATH_EQUAL LLVM_BINARY_DIR))
  add_library(PassportCommands MODULE Corpus/ClangSplitter.cpp)
  target_include_directories(PassportCommands PRIVATE .)
  target_link_libraries(PassportCommands PRIVATE Passport::Clang)
  set_target_properties(PassportCommands PROPERTIES
    PREFIX ""
    OUTPUT_NAME commands
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/passport"
    CXX_VISIBILITY_PRESET hidden)
  add_dependencies(PassportTool PassportCommands)
endif()
