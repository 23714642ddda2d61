// Loops for the vectorisers, hardware loops and software pipelining.
// Machines: ^(?!r600|spirv-)
// Clang: -fno-unroll-loops
// Clang: -ffast-math

int dot(const short *A, const short *B, int Size) {
  int Sum = 0;
  for (int I = 0; I < Size; ++I)
    Sum += A[I] * B[I];
  return Sum;
}

void keepPositive(int *restrict Out, const int *restrict In, int Size) {
  for (int I = 0; I < Size; ++I)
    if (In[I] > 0)
      Out[I] = In[I];
}

#ifndef __bpf__
void scale(float *restrict Out, const float *restrict In, int Size) {
  for (int I = 0; I < Size; ++I)
    Out[I] += In[2 * I] * In[(2 * I) + 1];
}
#endif
