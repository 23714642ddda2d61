#include "Support/OptionTable.h"
#include "Support/Words.h"

using namespace llvm;
using namespace passport;

constexpr unsigned Foreign = OptionInfo::Foreign,
                   Places = OptionInfo::PlacesPasses,
                   Advises = OptionInfo::Advises, Reads = OptionInfo::Reads,
                   Writes = OptionInfo::Writes;
constexpr StringLiteral NewPM = "passport-new-pm";

#define FIELD(Member) [](Options &O) -> OptionInfo::Field { return &O.Member; }

constexpr OptionInfo Table[] = {
    {NewPM, FIELD(Pipeline.NewPM), OptionInfo::ChoosesManager, "", "",
     "Generate code under the new pass manager"},
    {"enable-new-pm", nullptr,
     Foreign | OptionInfo::ChoosesManager | OptionInfo::LlcOnly},
    {"passport-llvm-builder", nullptr, OptionInfo::LlcOnly, "", "",
     "Leave -enable-new-pm to the target's own CodeGenPassBuilder"},
    {"passport-native", FIELD(Pipeline.Native), Places, NewPM, "pass,...",
     "Run these passes' native twins, even if held back"},
    {"passport-legacy", FIELD(Pipeline.Legacy), Places, NewPM, "pass,...",
     "Adapt these legacy passes, even if they have twins"},
    {"passport-idle", FIELD(Pipeline.Idle), Places, NewPM, "skip|run|check",
     "What to do with passes that cannot act on a function"},
    {"passport-forgo", FIELD(Pipeline.Forgone), Places, NewPM, "saving,...",
     "Do without these savings of compile time"},
    {"passport-summary", FIELD(Pipeline.Summary), 0, "", "",
     "Say which pass manager ran, and how many passes"},
    {"passport-explain", FIELD(Pipeline.Explain), 0, "", "",
     "Say why each pass that is left out or adapted is"},
    {"passport-plan", FIELD(Pipeline.PlanFile), Writes, NewPM, "file",
     "Write each pass, its side and the reason, as JSON"},
    {"passport-save", FIELD(Inspect.SaveFolder), Writes, "", "folder",
     "Save each module before and after code generation"},
    {"passport-save-mir", FIELD(Inspect.SaveMIR), 0, "passport-save",
     "pass,...", "Also save the machine code round these passes"},

    {"passport-check", FIELD(Pipeline.CheckFile), Writes, NewPM},
    {"passport-check-passes", FIELD(Pipeline.CheckPasses), 0, "passport-check"},
    {"passport-check-mode", FIELD(Pipeline.CheckMode), 0, "passport-check"},
    {"passport-check-without", FIELD(Pipeline.CheckWithout), 0,
     "passport-check"},
    {"passport-check-optnone", FIELD(Inspect.OptNonePass)},
    {"passport-unaided", FIELD(Pipeline.IsUnaided), Places, NewPM},
    {"passport-idle-assume", FIELD(Pipeline.AssumedIdle), Places, NewPM,
     "pass,..."},
    {"passport-activity", FIELD(Inspect.ActivityFile), Writes},
    {"passport-activity-passes", FIELD(Inspect.ActivityPasses)},
    {"passport-trace", FIELD(Inspect.TraceFile), Writes},
    {"passport-trace-show", FIELD(Inspect.TraceShow), 0, "passport-trace"},

    {"passport-score", FIELD(ScoreFile), Advises | Writes, "", "file",
     "Write each function's final score, as JSON Lines"},
    {"passport-log-residual", FIELD(LogsResidual), Advises, "", "",
     "Add a residual model's features to the training logs"},
    {"passport-tuning", FIELD(TuningFile), Advises | Reads, "", "file",
     "Allocate each function as 'passport tune' found best"},
    {"passport-search", FIELD(Search), Advises, "", "",
     "Try several policies on the functions that matter"},
    {"passport-default-release", nullptr, Advises, "", "",
     "Use the release advisor, unless another is chosen"},
    {"passport-trials", FIELD(Trials.File), Advises | Writes},
    {"passport-trials-jobs", FIELD(Trials.Jobs)},
    {"passport-trials-as-search", FIELD(Trials.AsSearch)},
    {"passport-trials-until", FIELD(Trials.Until)},

    {"regalloc-enable-advisor", FIELD(Eviction.Mode), Foreign | Advises},
    {"regalloc-enable-priority-advisor", FIELD(Priority.Mode),
     Foreign | Advises},
    {"regalloc-evict-interactive-channel-base", FIELD(Eviction.Channel),
     Foreign | Advises | Writes},
    {"regalloc-priority-interactive-channel-base", FIELD(Priority.Channel),
     Foreign | Advises | Writes},
    // An LLVM that was built with TFLite declares these itself.
    {"regalloc-model", FIELD(Eviction.Model), Advises | Reads, "", "file",
     "A model file, or a folder with a TFLite policy"},
    {"regalloc-priority-model", FIELD(Priority.Model), Advises | Reads, "",
     "file", "The same, for priority alone"},
    {"regalloc-training-log", FIELD(Eviction.Log), Advises | Writes, "", "file",
     "Log eviction decisions for MLGO"},
    {"regalloc-priority-training-log", FIELD(Priority.Log), Advises | Writes,
     "", "file", "Log priority decisions for MLGO"},
};

bool OptionInfo::isSet(const Options &Opts) const {
  return In && std::visit(
                   [](auto *Value) {
                     return *Value != std::decay_t<decltype(*Value)>();
                   },
                   In(const_cast<Options &>(Opts)));
}

StringRef OptionInfo::getText(const Options &Opts) const {
  Field Value = In ? In(const_cast<Options &>(Opts)) : Field();
  std::string **Text = std::get_if<std::string *>(&Value);
  return Text ? StringRef(**Text) : "";
}

ArrayRef<OptionInfo> passport::getOptionTable() { return Table; }

const OptionInfo *passport::findOption(StringRef Word) {
  const OptionInfo *Found =
      find_if(Table, [Name = getOptionName(Word)](const OptionInfo &O) {
        return O.Name == Name;
      });
  return Found == std::end(Table) ? nullptr : Found;
}

bool passport::hasTrait(StringRef Word, unsigned Traits) {
  const OptionInfo *Option = findOption(Word);
  return Option && (Option->Traits & Traits);
}

const OptionInfo *passport::findSetOption(const Options &Opts,
                                          unsigned Traits) {
  const OptionInfo *Found = find_if(Table, [&](const OptionInfo &O) {
    return (O.Traits & Traits) && O.isSet(Opts);
  });
  return Found == std::end(Table) ? nullptr : Found;
}

std::vector<std::string> passport::readVariable() {
  return splitCommandLine(std::getenv(OptionsVariable));
}
