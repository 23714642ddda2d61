# The advice half of the library.

passport_embed(default.safetensors EmbeddedModel.inc)
passport_embed(candidates.safetensors EmbeddedCandidates.inc)

# The reader that flatc writes needs only FlatBuffers' headers, so a host loads no more libraries.
find_package(FlatBuffers REQUIRED CONFIG)
set(schema "${CMAKE_CURRENT_SOURCE_DIR}/Model/TFLite/Schema.fbs")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_custom_command(OUTPUT "${generated}/Schema_generated.h" DEPENDS "${schema}" VERBATIM
  COMMAND flatbuffers::flatc --cpp --scoped-enums -o "${generated}" "${schema}")

target_sources(PassportCodeGen PRIVATE
  CodeGen/Compat/AllocationOrder.cpp
  CodeGen/Compat/Allocator.cpp
  CodeGen/Compat/BeforeGreedy.cpp
  CodeGen/Compat/Forks.cpp
  CodeGen/Compat/OptionalPasses.cpp
  CodeGen/Driver/Advice/Advisors.cpp
  CodeGen/Driver/Advice/BuildReporter.cpp
  CodeGen/Driver/Advice/Rehearser.cpp
  CodeGen/Driver/Advice/TuningStarter.cpp
  CodeGen/RegAlloc/Budget.cpp
  CodeGen/RegAlloc/FunctionFeatures.cpp
  CodeGen/RegAlloc/MLGO/Channel.cpp
  CodeGen/RegAlloc/MLGO/DevelopmentProvider.cpp
  CodeGen/RegAlloc/MLGO/ModelRunner.cpp
  CodeGen/RegAlloc/MLGO/PolicyRunner.cpp
  CodeGen/RegAlloc/MLGO/ResidualTensors.cpp
  CodeGen/RegAlloc/MLGO/RunnerAdvisor.cpp
  CodeGen/RegAlloc/MLGO/Tensors.cpp
  CodeGen/RegAlloc/MLGO/TrainingLog.cpp
  CodeGen/RegAlloc/PolicySelector.cpp
  CodeGen/RegAlloc/RangeFeatures.cpp
  CodeGen/RegAlloc/ResidualAdvisors.cpp
  CodeGen/RegAlloc/Score.cpp
  CodeGen/RegAlloc/ScoreFile.cpp
  CodeGen/Tuning/Branches.cpp
  CodeGen/Tuning/Climb.cpp
  CodeGen/Tuning/CompactLayout.cpp
  CodeGen/Tuning/EdgeSplitting.cpp
  CodeGen/Tuning/Identity.cpp
  CodeGen/Tuning/Levers.cpp
  CodeGen/Tuning/MachineHash.cpp
  CodeGen/Tuning/ObjectBytes.cpp
  CodeGen/Tuning/PolicyText.cpp
  CodeGen/Tuning/ReleaseSelector.cpp
  CodeGen/Tuning/Replay.cpp
  CodeGen/Tuning/Rescheduling.cpp
  CodeGen/Tuning/Search.cpp
  CodeGen/Tuning/Sinking.cpp
  CodeGen/Tuning/SizeSearch.cpp
  CodeGen/Tuning/Steering.cpp
  CodeGen/Tuning/TailCopying.cpp
  CodeGen/Tuning/Trial.cpp
  CodeGen/Tuning/TrialRecord.cpp
  CodeGen/Tuning/TrialRunner.cpp
  CodeGen/Tuning/Tuning.cpp
  CodeGen/Tuning/TuningParser.cpp
  CodeGen/Tuning/TuningSource.cpp
  CodeGen/Tuning/Unrolling.cpp
  Model/Inputs.cpp
  Model/ModelReader.cpp
  Model/ModelWriter.cpp
  Model/Network.cpp
  Model/Policies.cpp
  Model/Safetensors.cpp
  Model/TFLite/Builder.cpp
  Model/TFLite/ElementOperators.cpp
  Model/TFLite/GraphReader.cpp
  Model/TFLite/Policy.cpp
  Model/TFLite/RandomOperators.cpp
  Model/TFLite/RowOperators.cpp
  Model/TFLite/ShapeOperators.cpp
  "${generated}/Schema_generated.h"
)
target_include_directories(PassportCodeGen SYSTEM PRIVATE "${generated}"
  $<TARGET_PROPERTY:flatbuffers::flatbuffers,INTERFACE_INCLUDE_DIRECTORIES>)

if(LLVM_LINK_LLVM_DYLIB)
  include(CheckLibraryExists)
  get_target_property(llvm_library LLVM LOCATION)
  check_library_exists("${llvm_library}"
    _ZN4llvm23RegAllocEvictionAdvisorC2ERKNS_15MachineFunctionERKNS_8RAGreedyE ""
    PASSPORT_LLVM_EXPORTS_ADVISORS)
  if(NOT PASSPORT_LLVM_EXPORTS_ADVISORS)
    target_sources(PassportCodeGen PRIVATE CodeGen/Compat/HiddenAdvisors.cpp)
  endif()
else()
  # A program finds them in the static library. A host's own come before the plugin's.
  target_sources(Passport PRIVATE CodeGen/Compat/HiddenAdvisors.cpp)
endif()

# A static llc has only those members of LLVM's libraries that it calls, so the plugin brings the
# rest. llc has the score only with TFLite, and a second copy would register its options again.
if(NOT LLVM_LINK_LLVM_DYLIB AND NOT LLVM_ENABLE_SHARED_LIBS)
  set(members Analysis/NoInferenceModelRunner Object/SymbolSize)
  file(STRINGS "${LLVM_INCLUDE_DIR}/llvm/Config/llvm-config.h" has_tflite REGEX "^#define LLVM_HAVE_TFLITE")
  if(NOT has_tflite)
    list(APPEND members CodeGen/RegAllocScore)
  endif()
  foreach(member IN LISTS members)
    cmake_path(GET member PARENT_PATH library)
    cmake_path(GET member FILENAME name)
    add_custom_command(OUTPUT ${name}.cpp.o DEPENDS LLVM${library} VERBATIM
      COMMAND "${CMAKE_AR}" x $<TARGET_FILE:LLVM${library}> ${name}.cpp.o)
    target_sources(Passport PRIVATE ${name}.cpp.o)
  endforeach()
endif()
