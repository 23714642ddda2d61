#include "Check/Findings.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"

using namespace llvm;
using namespace passport;

void Findings::report(StringRef Kind, StringRef Pass, StringRef Function,
                      const Twine &Message, StringRef Analysis) {
  if (!Reported.insert((Pass + ":" + Message).str()).second)
    return;
  if (Error E =
          appendRecord(State.Opts.CheckFile,
                       json::Object{{"kind", Kind},
                                    {"pass", toJSONText(Pass)},
                                    {"function", toJSONText(Function)},
                                    {"message", toJSONText(Message.str())},
                                    {"analysis", Analysis}}))
    State.fail(std::move(E));
}
