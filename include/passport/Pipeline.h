// Code generation for JITs and other embedders. A Pipeline reads none of
// Passport's command-line options, and keeps nothing from one module to the
// next but its models:
//
//   passport::Options Opts;
//   Opts.Pipeline.NewPM = true;
//   Opts.Eviction.Mode = passport::AdvisorMode::Release;
//   auto P = ExitOnErr(passport::Pipeline::create(TM, Opts));
//   ExitOnErr(P.emit(M, OS));
//
// Like its TargetMachine, a Pipeline serves one thread at a time.

#ifndef PASSPORT_PIPELINE_H
#define PASSPORT_PIPELINE_H

#include "passport/MachinePass.h"
#include "passport/Options.h"
#include "llvm/Support/CodeGen.h"

namespace passport {

class PASSPORT_API Pipeline {
public:
  /// Checks the options, loads the models and starts the logs. \p TM must
  /// outlive the pipeline.
  static llvm::Expected<Pipeline> create(llvm::TargetMachine &TM,
                                         const Options &Opts,
                                         Extension Extend = nullptr);

  /// Compiles \p M, and changes it as code generation does. After an error,
  /// nothing has been written to \p Out.
  llvm::Error
  emit(llvm::Module &M, llvm::raw_ostream &Out,
       llvm::CodeGenFileType FileType = llvm::CodeGenFileType::ObjectFile);

private:
  struct State;
  explicit Pipeline(std::shared_ptr<const State> Impl)
      : Impl(std::move(Impl)) {}

  std::shared_ptr<const State> Impl;
};

} // namespace passport

#endif // PASSPORT_PIPELINE_H
