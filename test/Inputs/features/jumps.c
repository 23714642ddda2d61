// Computed goto, asm goto, a jump table and a call that returns twice.
// Machines: ^(?!amdgcn|bpf|nvptx|r600|spirv)

int step(int Value);
int checkpoint(void) __attribute__((returns_twice));

int interpret(const unsigned char *Code, int Value) {
  static void *const Handlers[] = {&&Add, &&Call, &&Halt};
  goto *Handlers[*Code++];
Add:
  Value += *Code++;
  goto *Handlers[*Code++];
Call:
  Value = step(Value);
  goto *Handlers[*Code++];
Halt:
  return Value;
}

int choose(int Kind, int Value) {
  switch (Kind) {
  case 0:
    return step(Value) + 1;
  case 1:
    return Value * 3;
  case 2:
    return checkpoint() ? Value : 0;
  case 3:
    return step(step(Value));
  case 5:
    return Value >> 2;
  default:
    return -1;
  }
}

#ifndef __wasm__
int patched(int Value) {
  __asm__ goto("" : "+r"(Value) : : : Taken);
  return Value;
Taken:
  return step(Value);
}
#endif
