find_package(absl REQUIRED)

# What the porter shares with the other subcommands. It compiles them for itself.
set(floor
  Diff/TextDiff.cpp
  Process/Descendants.cpp
  Process/Parallel.cpp
  Process/Process.cpp
  Process/ScratchFile.cpp
  Process/Shutdown.cpp
  Toolchain/CompileJob.cpp
  Toolchain/Subcommand.cpp
)
list(TRANSFORM floor PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(abseil absl::btree absl::str_format absl::strings absl::synchronization absl::time)
set(definitions
  PASSPORT_VERSION="${PROJECT_VERSION}"
  PASSPORT_LLVM_VERSION="${LLVM_PACKAGE_VERSION}"
  PASSPORT_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")

# 'audit' reads an llc of any release, and so needs what each release's table calls its twins.
file(GLOB tables "${PROJECT_SOURCE_DIR}/lib/CodeGen/Compat/LLVM*/Twins.def")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
set(renamed "")
foreach(table IN LISTS tables)
  file(READ "${table}" text)
  set(row [[{("[^"]+"),[^,"}]+,[^,"}]+("[^"]+")]])
  string(REGEX MATCHALL "${row}" rows "${text}")
  list(TRANSFORM rows REPLACE "${row}" [[{\1, \2},]])
  list(APPEND renamed ${rows})
endforeach()
list(REMOVE_DUPLICATES renamed)
list(JOIN renamed "\n" renamed)
file(CONFIGURE OUTPUT RenamedPasses.inc CONTENT "@renamed@\n" @ONLY)

# Everything but the subcommands' options. The unit tests link this, and no host does.
add_library(PassportTool STATIC
  ${floor}
  Audit/Alignment.cpp
  Audit/Experiments.cpp
  Audit/Inquiry.cpp
  Audit/ListAudit.cpp
  Audit/Page.cpp
  Audit/Pipeline.cpp
  Audit/Report.cpp
  Audit/Subject.cpp
  Audit/Trace.cpp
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
  Diff/Traces.cpp
  Process/OutputLock.cpp
)
target_include_directories(PassportTool PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(PassportTool PUBLIC PassportCodeGen ${abseil})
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
  Audit/AuditCommand.cpp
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
set(traits
  "$<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,,no >assertions, $<IF:$<BOOL:${LLVM_ENABLE_RTTI}>,,no >RTTI"
  "$<IF:$<BOOL:${LLVM_LINK_LLVM_DYLIB}>,one shared library,a library for each component>")
list(JOIN traits " and " traits)
set_property(SOURCE DoctorCommand.cpp PROPERTY COMPILE_DEFINITIONS
  PASSPORT_LLVM_PREFIX="${LLVM_BINARY_DIR}"
  PASSPORT_LLVM_TRAITS="${traits}"
  PASSPORT_LLVM_IS_BUILD_FOLDER=$<BOOL:${LLVM_BUILD_BINARY_DIR}>)
# It runs llc with the plugin, and does not link it.
add_dependencies(passport Passport)

foreach(target IN ITEMS PassportTool passport)
  # The command spends its time waiting for other programs, but for fitting networks.
  target_compile_options(${target} PRIVATE -ffp-contract=off $<$<CONFIG:Release>:-O1>)
  target_compile_definitions(${target} PRIVATE ${definitions})
endforeach()

if(PASSPORT_BUILD_ADVICE)
  include(Advice.cmake)
endif()
if(PASSPORT_BUILD_PORTER)
  add_subdirectory(Porter)
endif()
