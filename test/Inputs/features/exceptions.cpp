// Cleanups, nested handlers and a rethrow, in the target's exception model.
// Machines: ^(?!amdgcn|bpf|nvptx|r600|spirv)
// Clang: -fexceptions
// Clang: -fexceptions -fstack-protector-all

struct Guard {
  ~Guard();
};

int mayThrow(int Value);

int recover(int Value) {
  const Guard Outer;
  try {
    const Guard Inner;
    return mayThrow(Value) + Value;
  } catch (int Code) {
    try {
      return mayThrow(Code);
    } catch (...) {
      throw;
    }
  }
}

int neverThrows(int Value) noexcept { return mayThrow(Value); }
