#include "passport/Pipeline.h"
#include "Driver/Compilation.h"
#include "Support/Diagnostics.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

struct Pipeline::State {
  TargetMachine &TM;
  Setup Checked;
};

namespace {

/// For its lifetime, turns a context's errors into calls; LLVM's own handler
/// would exit. Other diagnostics go where they went before.
class ErrorCatcher {
public:
  ErrorCatcher(LLVMContext &Ctx, const ErrorHandler &OnError)
      : Ctx(Ctx), Previous(Ctx.getDiagnosticHandler()) {
    Ctx.setDiagnosticHandler(std::make_unique<Handler>(*Previous, OnError));
  }
  ErrorCatcher(const ErrorCatcher &) = delete;
  ErrorCatcher &operator=(const ErrorCatcher &) = delete;
  ~ErrorCatcher() { Ctx.setDiagnosticHandler(std::move(Previous)); }

private:
  struct Handler final : DiagnosticHandler {
    Handler(DiagnosticHandler &Next, const ErrorHandler &OnError)
        : Next(Next), OnError(OnError) {}

    bool handleDiagnostics(const DiagnosticInfo &Info) override {
      if (Info.getSeverity() != DS_Error)
        return Next.handleDiagnostics(Info);
      std::string Text;
      raw_string_ostream OS(Text);
      DiagnosticPrinterRawOStream Printer(OS);
      Info.print(Printer);
      OnError(createStringError(StringRef(Text).trim()));
      return true;
    }
    bool isAnalysisRemarkEnabled(StringRef Pass) const override {
      return Next.isAnalysisRemarkEnabled(Pass);
    }
    bool isMissedOptRemarkEnabled(StringRef Pass) const override {
      return Next.isMissedOptRemarkEnabled(Pass);
    }
    bool isPassedOptRemarkEnabled(StringRef Pass) const override {
      return Next.isPassedOptRemarkEnabled(Pass);
    }
    bool isAnyRemarkEnabled() const override {
      return Next.isAnyRemarkEnabled();
    }

    DiagnosticHandler &Next;
    const ErrorHandler &OnError;
  };

  LLVMContext &Ctx;
  std::unique_ptr<DiagnosticHandler> Previous;
};

} // namespace

Expected<Pipeline> Pipeline::create(TargetMachine &TM, const Options &Opts,
                                    Extension Extend) {
  Expected<Setup> Checked = Setup::create(Opts, std::move(Extend));
  if (!Checked)
    return Checked.takeError();
  return Pipeline(std::make_shared<State>(State{TM, std::move(*Checked)}));
}

/// A module that names no target takes the pipeline's, as it would in llc.
static Error adoptTarget(Module &M, const TargetMachine &TM) {
  if (M.getTargetTriple().empty())
    M.setTargetTriple(TM.getTargetTriple());
  if (M.getDataLayoutStr().empty())
    M.setDataLayout(TM.createDataLayout());
  if (TM.isCompatibleDataLayout(M.getDataLayout()))
    return Error::success();
  return createStringError("the data layout of " + quote(M.getName()) +
                           " is not that of " + TM.getTargetTriple().str());
}

Error Pipeline::emit(Module &M, raw_ostream &Out, CodeGenFileType FileType) {
  TargetMachine &TM = Impl->TM;
  if (Error E = adoptTarget(M, TM))
    return E;

  SmallString<0> Code;
  {
    raw_svector_ostream OS(Code);
    EmbeddedPassManager PM(Impl->Checked);
    ErrorHandler OnError = [&PM](Error E) { PM.fail(std::move(E)); };
    ErrorCatcher Catcher(M.getContext(), OnError);
    if (Error E = PM.compile(M, TM, OS, FileType))
      return E;
  }
  Out << Code;
  return Error::success();
}
