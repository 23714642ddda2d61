#include "Plugin/OptionTable.h"
#include "Support/Words.h"

using namespace llvm;
using namespace passport;

using Kind = OptionInfo::Kind;

constexpr unsigned Advises = OptionInfo::Advises, Reads = OptionInfo::Reads,
                   Writes = OptionInfo::Writes;

constexpr OptionInfo Table[] = {
    {"passport-new-pm", Kind::Switch, OptionInfo::ChoosesManager, "",
     "Generate code under the new pass manager"},
    {"enable-new-pm", Kind::Foreign,
     OptionInfo::ChoosesManager | OptionInfo::LlcOnly},
    {"passport-native", Kind::Names, OptionInfo::PlacesPasses, "pass,...",
     "Run these passes' native twins, even if held back"},
    {"passport-legacy", Kind::Names, OptionInfo::PlacesPasses, "pass,...",
     "Adapt these legacy passes, even if they have twins"},
    {"passport-idle", Kind::Text, OptionInfo::PlacesPasses, "skip|run|check",
     "What to do with passes that cannot act on a function"},
    {"passport-forgo", Kind::Names, OptionInfo::PlacesPasses, "saving,...",
     "Do without these savings of compile time"},
    {"passport-summary", Kind::Switch, 0, "",
     "Say which pass manager ran, and how many passes"},
    {"passport-score", Kind::Text, Writes, "file",
     "Write each function's final score, as JSON Lines"},
    {"passport-tuning", Kind::Text, Advises | Reads, "file",
     "Allocate each function as 'passport tune' found best"},
    {"passport-search", Kind::Switch, Advises, "",
     "Try several policies on the functions that matter"},
    {"passport-default-release", Kind::Switch, Advises, "",
     "Use the release advisor, unless another is chosen"},
    {"passport-plan", Kind::Text, Writes, "file",
     "Write each pass, its side and the reason, as JSON"},
    {"passport-save", Kind::Text, Writes, "folder",
     "Save each module before and after code generation"},
    {"passport-save-mir", Kind::Names, 0, "pass,...",
     "Also save the machine code round these passes"},

    {"passport-check", Kind::Text, Writes},
    {"passport-check-passes", Kind::Names},
    {"passport-check-mode", Kind::Text},
    {"passport-check-optnone", Kind::Text},
    {"passport-check-without", Kind::Text},
    {"passport-unaided", Kind::Switch},
    {"passport-idle-assume", Kind::Names, OptionInfo::PlacesPasses},
    {"passport-activity", Kind::Text, Writes},
    {"passport-activity-passes", Kind::Names},
    {"passport-trials", Kind::Text, Writes},
    {"passport-trials-jobs", Kind::Number},
    {"passport-trials-until", Kind::Number},
    {"passport-trace", Kind::Text, Writes},
    {"passport-trace-show", Kind::Text},

    {"regalloc-enable-advisor", Kind::Foreign, Advises},
    {"regalloc-enable-priority-advisor", Kind::Foreign, Advises},
    {"regalloc-evict-interactive-channel-base", Kind::Foreign,
     Advises | Writes},
    {"regalloc-priority-interactive-channel-base", Kind::Foreign,
     Advises | Writes},

    // An LLVM that was built with TFLite declares these itself.
    {"regalloc-model", Kind::Text, Advises | Reads, "file",
     "A model file, or a folder with a TFLite policy"},
    {"regalloc-priority-model", Kind::Text, Advises | Reads, "file",
     "The same, for priority alone"},
    {"regalloc-training-log", Kind::Text, Advises | Writes, "file",
     "Log eviction decisions for MLGO"},
    {"regalloc-priority-training-log", Kind::Text, Advises | Writes, "file",
     "Log priority decisions for MLGO"},
};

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

std::vector<std::string> passport::readVariable() {
  return splitCommandLine(std::getenv(OptionsVariable));
}
