# Everything but the plugin's options and hooks. The unit tests link this.
add_library(PassportCodeGen OBJECT
  CodeGen/Check/ActivityCounter.cpp
  CodeGen/Check/Checker.cpp
  CodeGen/Check/ClaimChecks.cpp
  CodeGen/Check/Findings.cpp
  CodeGen/Check/Fingerprint.cpp
  CodeGen/Check/FunctionClaims.cpp
  CodeGen/Check/OptNoneMarker.cpp
  CodeGen/Check/RequestChecks.cpp
  CodeGen/Check/ResultChecks.cpp
  CodeGen/Check/Saver.cpp
  CodeGen/Check/Staleness.cpp
  CodeGen/Check/Tracer.cpp
  CodeGen/Compat/AnalysisLoan.cpp
  CodeGen/Compat/AnalysisTrap.cpp
  CodeGen/Compat/Assumptions.cpp
  CodeGen/Compat/BlankDefinitions.cpp
  CodeGen/Compat/ClosedGate.cpp
  CodeGen/Compat/Host.cpp
  CodeGen/Compat/LegacySchedule.cpp
  CodeGen/Compat/MachineCodeLoan.cpp
  CodeGen/Compat/NewPassManager.cpp
  CodeGen/Compat/NumberedTables.cpp
  CodeGen/Compat/ObjectSize.cpp
  CodeGen/Compat/PassArguments.cpp
  CodeGen/Compat/Probe.cpp
  CodeGen/Compat/ResultProbes.cpp
  CodeGen/Compat/Symbols.cpp
  CodeGen/Compat/TakeOver.cpp
  CodeGen/Driver/Compilation.cpp
  CodeGen/Driver/NewPMRun.cpp
  CodeGen/Driver/Pipeline.cpp
  CodeGen/Driver/Setup.cpp
  CodeGen/NewPM/Adaptors.cpp
  CodeGen/NewPM/AnalysisLifetimes.cpp
  CodeGen/NewPM/ChangeReports.cpp
  CodeGen/NewPM/FunctionSteps.cpp
  CodeGen/NewPM/IdlePasses.cpp
  CodeGen/NewPM/Idleness.cpp
  CodeGen/NewPM/KeptSchedulers.cpp
  CodeGen/NewPM/Placement.cpp
  CodeGen/NewPM/Plan.cpp
  CodeGen/NewPM/PlanBuilder.cpp
  CodeGen/NewPM/PlanReport.cpp
  CodeGen/NewPM/RunState.cpp
  CodeGen/NewPM/Savings.cpp
  CodeGen/NewPM/SharedAnalyses.cpp
  CodeGen/NewPM/SpareResults.cpp
  CodeGen/NewPM/TwinFactory.cpp
  CodeGen/NewPM/TwinTable.cpp
  CodeGen/NewPM/VerifiedFunctions.cpp
  CodeGen/Port/AnalysisRegistration.cpp
  CodeGen/Port/DeclaredPass.cpp
  CodeGen/Port/HandPorted.cpp
  CodeGen/Port/IRAnalyses.cpp
  CodeGen/Port/Inserter.cpp
  CodeGen/Port/MachineAnalyses.cpp
  CodeGen/Port/Registry.cpp
  Model/ModelFiles.cpp
  Support/BuildRecord.cpp
  Support/Diagnostics.cpp
  Support/Files.cpp
  Support/JSON.cpp
  Support/OptionTable.cpp
  Support/OutputFile.cpp
)
add_library(Passport SHARED
  Plugin/Flags.cpp
  Plugin/HostCommand.cpp
  Plugin/LinkCache.cpp
  Plugin/Plugin.cpp
  Plugin/UnderBuild.cpp
)
if(PASSPORT_BUILD_ADVICE)
  include(Advice.cmake)
else()
  target_sources(PassportCodeGen PRIVATE CodeGen/Driver/NoAdvice.cpp)
endif()
target_include_directories(PassportCodeGen
  PUBLIC "${PROJECT_SOURCE_DIR}/include" . CodeGen CodeGen/Compat/LLVM${LLVM_VERSION_MAJOR}
  PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(PassportCodeGen PUBLIC Passport::LLVM)
target_compile_definitions(PassportCodeGen PUBLIC PASSPORT_SHORTCUTS=$<BOOL:${PASSPORT_SHORTCUTS}>)
# A fused multiply-add rounds differently, and a model must decide alike on every CPU.
target_compile_options(PassportCodeGen PUBLIC -fno-exceptions PRIVATE -ffp-contract=off)
# The plugin leaves out what only the command calls.
target_compile_options(PassportCodeGen PRIVATE -ffunction-sections -fdata-sections)
target_precompile_headers(PassportCodeGen PRIVATE
  <llvm/ADT/StringExtras.h>
  <llvm/CodeGen/LiveIntervals.h>
  <llvm/CodeGen/MachineBlockFrequencyInfo.h>
  <llvm/CodeGen/MachineFunctionPass.h>
  <llvm/CodeGen/MachinePassManager.h>
  <llvm/CodeGen/RegAllocEvictionAdvisor.h>
  <llvm/IR/Module.h>
  <llvm/Support/FileSystem.h>
  <llvm/Support/JSON.h>
  <llvm/Target/TargetMachine.h>)

# The plugin's own pages are much of the memory that it adds to a host. Code that
# runs once for each compilation, or only when asked to, is made small.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  target_compile_options(PassportCodeGen PRIVATE -Os)
  get_target_property(hot PassportCodeGen SOURCES)
  list(FILTER hot INCLUDE REGEX
    "/(Adaptors|AnalysisLifetimes|AnalysisLoan|Budget|Builder|(Element|Row)Operators|Fingerprint|Function(Features|Steps)|Identity|IdlePasses|MachineHash|ModelRunner|Network|NewPassManager|RangeFeatures|ResidualAdvisors|SharedAnalyses|SpareResults|Tensors|TuningParser)\\.cpp$")
  set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
endif()

add_library(Passport::Passport ALIAS Passport)
target_include_directories(Passport
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_compile_definitions(Passport PRIVATE PASSPORT_VERSION="${PROJECT_VERSION}")
target_link_libraries(Passport PUBLIC Passport::LLVM PRIVATE "$<BUILD_INTERFACE:PassportCodeGen>")
# Options and passes that it registered must outlive a dlclose.
target_link_options(Passport PRIVATE LINKER:-z,nodelete LINKER:--gc-sections
  $<$<BOOL:${LLVM_LINK_LLVM_DYLIB}>:LINKER:-z,defs>
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Passport.map")
# Where the C library reads packed relocations, the host has a tenth less of the plugin to load.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(DT_RELR elf.h PASSPORT_HAS_RELR)
target_link_options(Passport PRIVATE $<$<BOOL:${PASSPORT_HAS_RELR}>:LINKER:-z,pack-relative-relocs>)
set_target_properties(Passport PROPERTIES
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/Passport.map"
  PASSPORT_LLVM_VERSION "${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}.${LLVM_VERSION_PATCH}"
  EXPORT_PROPERTIES PASSPORT_LLVM_VERSION)

set_target_properties(PassportCodeGen Passport PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

# It links no LLVM, so that it finds the host's.
add_library(PassportGuard SHARED CodeGen/Compat/HostGuard.cpp)
target_include_directories(PassportGuard SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(PassportGuard PRIVATE
  PASSPORT_LLVM_PREFIX="${LLVM_BINARY_DIR}"
  PASSPORT_LLVM_HAS_RTTI=$<BOOL:${LLVM_ENABLE_RTTI}>
  PASSPORT_LLVM_SONAME="$<$<BOOL:${LLVM_LINK_LLVM_DYLIB}>:$<TARGET_SONAME_FILE_NAME:LLVM>>")
target_compile_options(PassportGuard PRIVATE -fno-exceptions -fno-sanitize=all)
target_link_options(PassportGuard PRIVATE LINKER:-z,now)
target_link_libraries(Passport PRIVATE PassportGuard)
target_link_options(Passport PRIVATE LINKER:--no-as-needed)
set_target_properties(Passport PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_RPATH_USE_ORIGIN ON)

# What 'passport build' puts between a host and the plugin goes in lib/passport.
add_library(PassportLoader MODULE Plugin/Loader.cpp)
target_include_directories(PassportLoader PRIVATE CodeGen)
target_include_directories(PassportLoader SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(PassportLoader PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(PassportLoader PROPERTIES
  PREFIX ""
  OUTPUT_NAME loader
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/passport"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
add_dependencies(Passport PassportLoader)
# Each name has a folder, so that one can go on the PATH without the other.
foreach(name IN ITEMS ld.lld ld.lld-${LLVM_VERSION_MAJOR})
  configure_file(../share/lld.sh.in "${PROJECT_BINARY_DIR}/lib/passport/${name}/${name}" @ONLY)
endforeach()
