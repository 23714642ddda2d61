#!/bin/sh
# toy-tree.sh FOLDER CXX LISTER PATCHES
#
# Makes a tree in LLVM's shape, with one backend, and a build folder for it. With no input, its llc
# is LISTER.
set -eu
split-file "$(dirname "$0")/toy-tree.txt" "$1"
cd "$1"
for header in CodeGen/AsmPrinterAnalysis CodeGen/MachinePassManager CodeGen/SelectionDAGISel \
  IR/Function IR/Module MC/MCStreamer Passes/PassBuilder; do
  mkdir -p "include/llvm/${header%/*}"
  echo '#include "llvm/IR/PassManager.h"' >"include/llvm/$header.h"
done
# The tree has the patches for the common code, as far as their lines show.
awk '/^\+\+\+ / { file = substr($2, 8); system("mkdir -p $(dirname " file ")"); next }
  /^\+/ && file !~ /^(test|unittests)/ { print "// " substr($0, 2) >>file }' "$4"/23*.patch
sed -i 's/@RUN/RUN/' test/CodeGen/TOY/*
sed -i "s|@CXX|$2|; s|@LISTER|$3|" make-llc tools/llc/llc.cpp build/tools/llc/CMakeFiles/llc.dir/link.txt

mkdir build/bin build/lib
separator='['
for source in lib/CodeGen/*.cpp lib/Target/Toy/*.cpp; do
  printf '%s{"directory": "%s", "file": "%s", "command": "%s -std=c++17 -Iinclude -o %s -c %s"}\n' \
    "$separator" "$PWD" "$source" "$2" "CMakeFiles/LLVMAll.dir/$source.o" "$source"
  separator=,
done >build/compile_commands.json
echo ']' >>build/compile_commands.json
cd build/lib
"$2" -std=c++17 -I../../include -c ../../lib/CodeGen/*.cpp ../../lib/Target/Toy/*.cpp ../../tools/llc/llc.cpp
ar rc libLLVMAll.a ./*.o
