#include "Diff/TextDiff.h"
#include "Process/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

constexpr size_t MaxLines = 40;

Expected<std::string> passport::tool::diffWhole(StringRef LeftLabel,
                                                StringRef LeftText,
                                                StringRef RightLabel,
                                                StringRef RightText,
                                                unsigned Context) {
  ErrorOr<std::string> Diff = sys::findProgramByName("diff");
  if (!Diff)
    return createStringError("cannot find diff on the PATH");
  ScratchFile Left, Right;
  Left.write(LeftText);
  Right.write(RightText);
  Expected<Output> Result =
      execute({*Diff, "--text", "-U" + std::to_string(Context),
               "--label=" + LeftLabel.str(), "--label=" + RightLabel.str(),
               Left.getPath(), Right.getPath()});
  if (!Result)
    return Result.takeError();
  if (Result->Status != 0 && Result->Status != 1)
    return createStringError("diff failed: " + Result->getHeadline());
  return Result->Out;
}

Expected<std::string> passport::tool::diffTexts(StringRef LeftLabel,
                                                StringRef LeftText,
                                                StringRef RightLabel,
                                                StringRef RightText) {
  Expected<std::string> Whole =
      diffWhole(LeftLabel, LeftText, RightLabel, RightText, /*Context=*/2);
  if (!Whole)
    return Whole;
  SmallVector<StringRef> Lines;
  StringRef(*Whole).rtrim('\n').split(Lines, '\n');
  std::string Text = join(ArrayRef(Lines).take_front(MaxLines), "\n") + "\n";
  if (Lines.size() > MaxLines)
    Text +=
        "... and " + std::to_string(Lines.size() - MaxLines) + " more lines\n";
  return Text;
}
