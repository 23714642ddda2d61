"""newer_mixins.py PassManager.h

Prints a header that includes that one, and adds the two mixins of LLVM 23 if it lacks them.
"""

import sys
from pathlib import Path

print("#pragma once\n#include_next <llvm/IR/PassManager.h>")
if "RequiredPassInfoMixin" in Path(sys.argv[1]).read_text():
    print("// It has RequiredPassInfoMixin already.")
else:
    for kind in ("Required", "Optional"):
        print(f"namespace llvm {{ template <class T> struct {kind}PassInfoMixin : "
              "PassInfoMixin<T> {}; }")
