// A handler and a cleanup, in a model that the target does not use by default.
// Machines: ^wasm|^(x86_64|i686|armv7a)-(linux|w64)
// Clang: -fsjlj-exceptions
// Clang: -fwasm-exceptions

struct Guard {
  ~Guard();
};

void mayThrow();

int attempt() {
  try {
    const Guard Held;
    mayThrow();
    return 0;
  } catch (int Code) {
    return Code;
  }
}
