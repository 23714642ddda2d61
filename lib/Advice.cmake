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
  CodeGen/RegAlloc/MLGO/RunnerAdvisor.cpp
  CodeGen/RegAlloc/MLGO/Tensors.cpp
  CodeGen/RegAlloc/MLGO/TrainingLog.cpp
  CodeGen/RegAlloc/PolicySelector.cpp
  CodeGen/RegAlloc/RangeFeatures.cpp
  CodeGen/RegAlloc/ResidualAdvisors.cpp
  CodeGen/RegAlloc/Score.cpp
  CodeGen/RegAlloc/ScoreFile.cpp
  CodeGen/Tuning/Climb.cpp
  CodeGen/Tuning/Identity.cpp
  CodeGen/Tuning/Levers.cpp
  CodeGen/Tuning/MachineHash.cpp
  CodeGen/Tuning/PolicyText.cpp
  CodeGen/Tuning/Replay.cpp
  CodeGen/Tuning/Search.cpp
  CodeGen/Tuning/Steering.cpp
  CodeGen/Tuning/Trial.cpp
  CodeGen/Tuning/TrialRecord.cpp
  CodeGen/Tuning/TrialRunner.cpp
  CodeGen/Tuning/Tuning.cpp
  CodeGen/Tuning/TuningParser.cpp
  CodeGen/Tuning/TuningSource.cpp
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
