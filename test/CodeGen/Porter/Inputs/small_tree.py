"""A tree in LLVM's shape. Its headers have just enough of LLVM for a port to compile at once."""

import subprocess
from pathlib import Path

HEADER = """#pragma once
namespace llvm {
struct Function { bool hasOptNone() const; };
struct MachineFunction { void touch(); };
struct PassRegistry;
struct Pass { virtual ~Pass(); };
struct FunctionPass : Pass {};
struct MachineFunctionPass : FunctionPass {
  explicit MachineFunctionPass(char &ID);
  virtual bool runOnMachineFunction(MachineFunction &) = 0;
};
template <typename T> struct PassInfoMixin {};
struct PreservedAnalyses { static PreservedAnalyses all(); };
PreservedAnalyses getMachineFunctionPassPreservedAnalyses();
template <typename T> struct AnalysisManager;
using MachineFunctionAnalysisManager = AnalysisManager<MachineFunction>;
} // namespace llvm
#define INITIALIZE_PASS(C, ...) void llvm::initialize##C##Pass(PassRegistry &) {}
"""
PASS = """#include "{header}"
#include "llvm/CodeGen/MachinePassManager.h"

using namespace llvm;

namespace {{
struct {name} : MachineFunctionPass {{
  static char ID;
  {name}() : MachineFunctionPass(ID) {{}}
  bool runOnMachineFunction(MachineFunction &MF) override {{
    MF.touch();
    return true;
  }}
}};
}} // namespace

char {name}::ID = 0;
INITIALIZE_PASS({name}, "unused")

FunctionPass *llvm::create{name}Pass() {{ return new {name}(); }}
"""


def declare(*names):
    return "namespace llvm {\nstruct FunctionPass;\nstruct PassRegistry;\n" + "".join(
        f"void initialize{name}Pass(PassRegistry &);\nFunctionPass *create{name}Pass();\n"
        for name in names) + "} // namespace llvm\n"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def make(root):
    write(root, {
        "include/llvm/CodeGen/MachinePassManager.h": HEADER,
        "include/llvm/IR/PassManager.h": "",
        "include/llvm/Passes/MachinePassRegistry.def": "#undef MACHINE_FUNCTION_PASS\n",
        "include/Makers.h": declare("Mark", "Stamp"),
        "lib/Extra/Mark.cpp": PASS.format(name="Mark", header="Makers.h"),
        "lib/Extra/Stamp.cpp": PASS.format(name="Stamp", header="Makers.h"),
        "lib/Passes/PassBuilder.cpp": "void add() { createMarkPass(), createStampPass(); }\n",
        "lib/Target/Toy/Toy.h": declare("ToyPad"),
        "lib/Target/Toy/ToyPad.cpp": PASS.format(name="ToyPad", header="Toy.h"),
        "lib/Target/Toy/Parser/Parser.cpp": "INITIALIZE_PASS_DEPENDENCY(ToyPad)\n",
        "lib/Target/Toy/ToyPassRegistry.def": "#undef MACHINE_FUNCTION_PASS\n",
        "test/mark.mir": "# RUN: llc -run-pass=mark %s\n",
        "build/CMakeCache.txt": "",
        "build/Copy.cpp": "createMarkPass();\n",
    })
    return root


def command(root, source, *options):
    return ["passport", "port", str(source), *options, "--", f"-I{root}/include"]


def port(root, source, *options, cwd=None, **more):
    return subprocess.run(command(root, source, *options), cwd=cwd or root, capture_output=True,
                          text=True, **more)


def read(root):
    return {str(path.relative_to(root)): path.is_file() and path.read_bytes()
            for path in Path(root).rglob("*")}
