find_package(absl REQUIRED)

# Everything but the subcommands' options. The unit tests link this, and no host does.
add_library(PassportTool STATIC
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
  Process/Descendants.cpp
  Process/OutputLock.cpp
  Process/Parallel.cpp
  Process/Process.cpp
  Process/ScratchFile.cpp
  Process/Shutdown.cpp
  Toolchain/CompileJob.cpp
  Toolchain/Subcommand.cpp
)
target_include_directories(PassportTool PUBLIC .)
target_link_libraries(PassportTool
  PUBLIC PassportCodeGen absl::btree absl::str_format absl::strings absl::synchronization absl::time)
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
  Diff/CheckCommand.cpp
  Diff/DiffCommand.cpp
  Diff/PipelineCommand.cpp
  Diff/StatusCommand.cpp
  DoctorCommand.cpp
  Main.cpp
  Toolchain/FlagsCommand.cpp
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

find_path(PASSPORT_CLANG_INCLUDE clang/Tooling/Tooling.h
  HINTS "${LLVM_INSTALL_PREFIX}/include" NO_DEFAULT_PATH)
find_library(PASSPORT_CLANG_LIBRARY clang-cpp HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)

if(PASSPORT_BUILD_ADVICE)
  include(Advice.cmake)
endif()
if(PASSPORT_BUILD_PORTER)
  add_subdirectory(Porter)
endif()
