// Windows' structured exceptions, control flow guard and CodeView.
// Machines: windows-msvc
// Clang: -gcodeview
// Clang: -Xclang=-cfguard
// Clang: -Xclang=-ehcontguard

int guarded(int (*Callee)(int), int Value) {
  __try {
    __try {
      Value = Callee(Value);
    } __finally {
      Callee(0);
    }
  } __except (Value > 1) {
    return -1;
  }
  return Value;
}
