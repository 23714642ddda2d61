// What Oniguruma asks its build about a 64-bit Linux.

#define HAVE_STDINT_H 1
#define SIZEOF_INT 4
#define SIZEOF_LONG 8
#define SIZEOF_LONG_LONG 8
#define SIZEOF_VOIDP 8
