#include "Diff/TextDiff.h"
#include "Process/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

constexpr size_t MaxLines = 40;

Expected<std::string> passport::tool::diffTexts(StringRef LeftLabel,
                                                StringRef LeftText,
                                                StringRef RightLabel,
                                                StringRef RightText) {
  ErrorOr<std::string> Diff = sys::findProgramByName("diff");
  if (!Diff)
    return createStringError("cannot find diff on the PATH");
  ScratchFile Left, Right;
  Left.write(LeftText);
  Right.write(RightText);
  Expected<Output> Result =
      execute({*Diff, "-U2", "--label=" + LeftLabel.str(),
               "--label=" + RightLabel.str(), Left.getPath(), Right.getPath()});
  if (!Result)
    return Result.takeError();
  SmallVector<StringRef> Lines;
  StringRef(Result->Out).rtrim('\n').split(Lines, '\n');
  std::string Text = join(ArrayRef(Lines).take_front(MaxLines), "\n") + "\n";
  if (Lines.size() > MaxLines)
    Text +=
        "... and " + std::to_string(Lines.size() - MaxLines) + " more lines\n";
  return Text;
}
