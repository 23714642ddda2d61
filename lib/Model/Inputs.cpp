#include "Model/Inputs.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace passport;

std::vector<std::string> passport::getRangeFeatureNames() {
  return {"log_weight",     "log_size",     "log_segments", "log_operands",
          "log_class_size", "is_local",     "is_split",     "has_hint",
          "crosses_call",   "is_candidate", "is_constant",  "is_cheap",
          "is_load",        "is_spilled",   "write_share",  "copy_share"};
}

std::vector<std::string> passport::getFunctionFeatureNames() {
  return {
#define FEATURE(NAME, MEMBER) #NAME,
#include "Model/FunctionFeatures.def"
  };
}

unsigned passport::findFunctionFeature(StringRef Name) {
  std::vector<std::string> Names = getFunctionFeatureNames();
  return find(Names, Name) - Names.begin();
}

TensorFormat TensorFormat::forEviction() {
  auto Ints = [](const char *Name) {
    return TensorSpec::createSpec<int64_t>(Name, {1, EvictNothing + 1});
  };
  auto Floats = [](const char *Name) {
    return TensorSpec::createSpec<float>(Name, {1, EvictNothing + 1});
  };
  return {{Ints("mask"),
           Ints("is_free"),
           Floats("nr_urgent"),
           Floats("nr_broken_hints"),
           Ints("is_hint"),
           Ints("is_local"),
           Floats("nr_rematerializable"),
           Floats("nr_defs_and_uses"),
           Floats("weighed_reads_by_max"),
           Floats("weighed_writes_by_max"),
           Floats("weighed_read_writes_by_max"),
           Floats("weighed_indvars_by_max"),
           Floats("hint_weights_by_max"),
           Floats("start_bb_freq_by_max"),
           Floats("end_bb_freq_by_max"),
           Floats("hottest_bb_freq_by_max"),
           Floats("liverange_size"),
           Floats("use_def_density"),
           Ints("max_stage"),
           Ints("min_stage"),
           TensorSpec::createSpec<float>("progress", {1})},
          TensorSpec::createSpec<int64_t>("index_to_evict", {1})};
}

TensorFormat TensorFormat::forPriority() {
  return {{TensorSpec::createSpec<int64_t>("li_size", {1}),
           TensorSpec::createSpec<int64_t>("stage", {1}),
           TensorSpec::createSpec<float>("weight", {1})},
          TensorSpec::createSpec<float>("priority", {1})};
}

std::vector<std::string> TensorFormat::getNames() const {
  std::vector<std::string> Names;
  Names.reserve(Inputs.size());
  for (const TensorSpec &Spec : Inputs)
    Names.push_back(Spec.name());
  return Names;
}
