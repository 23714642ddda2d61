// A packet filter with a helper call and a relocatable field.
// Machines: ^bpf
// Clang: -g

struct __attribute__((preserve_access_index)) Packet {
  unsigned Size;
  unsigned char Bytes[16];
};

long report(unsigned Sum);

__attribute__((section("socket"))) int filter(struct Packet *Packet) {
  unsigned Sum = 0;
  for (unsigned I = 0; I < Packet->Size && I < 16; ++I)
    Sum += Packet->Bytes[I];
  return Sum > 100 && report(Sum);
}
