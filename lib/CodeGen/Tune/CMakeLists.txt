find_package(NLopt REQUIRED)
passport_embed(candidates.safetensors EmbeddedCandidates.inc)

# Corpora, training and tuning. Only the command links this, so no host pays for it.
add_library(PassportTune STATIC
  Batches.cpp
  BitcodeInputs.cpp
  Candidates.cpp
  Checkpoint.cpp
  Chooser.cpp
  Clang.cpp
  CompileCommands.cpp
  Corpus.cpp
  CorpusWriter.cpp
  Curve.cpp
  Extract.cpp
  Files.cpp
  Minimise.cpp
  ModelWriter.cpp
  Process.cpp
  Search.cpp
  Trainer.cpp
  Trying.cpp
  Tuner.cpp
)
target_include_directories(PassportTune PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(PassportTune
  PUBLIC PassportCodeGen absl::btree absl::str_format absl::time
  PRIVATE NLopt::nlopt)
target_compile_options(PassportTune PRIVATE -ffp-contract=off)
target_precompile_headers(PassportTune PUBLIC
  <absl/container/btree_set.h>
  <absl/strings/str_format.h>
  <absl/time/clock.h>
  <llvm/ADT/StringExtras.h>
  <llvm/Support/CommandLine.h>
  <llvm/Support/FileSystem.h>
  <llvm/Support/JSON.h>
  <random>)
