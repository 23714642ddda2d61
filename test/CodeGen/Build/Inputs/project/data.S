#define VALUE 3
  .section .rodata
  .globl Three
  .p2align 2
Three:
  .long VALUE
  .section .note.GNU-stack,"",%progbits
