# Corpora and training. Only the command links this, so no host pays for it.
add_library(PassportTune STATIC
  ../Support/Diagnostics.cpp
  BitcodeInputs.cpp
  Clang.cpp
  CompileCommands.cpp
  Corpus.cpp
  CorpusWriter.cpp
  Files.cpp
  Process.cpp
)
target_include_directories(PassportTune PUBLIC ..)
target_link_libraries(PassportTune PUBLIC Passport::LLVM absl::btree)
