#include "Compat/ObjectSize.h"
#include <cstdint>
#include <malloc.h>
#include <unwind.h>

using namespace passport;

size_t compat::getRoomOnHeap(const void *Object) {
  return malloc_usable_size(const_cast<void *>(Object));
}

size_t compat::getRoomOnStack(const void *Object) {
  struct Search {
    uintptr_t Object;
    bool IsAbove = false;
    size_t Room = 0;
  } Found{reinterpret_cast<uintptr_t>(Object)};
  // The stack grows down, and each frame's address is where the last one ends.
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Data) {
        auto &S = *static_cast<Search *>(Data);
        uintptr_t Boundary = _Unwind_GetCFA(Frame);
        if (Boundary <= S.Object) {
          S.IsAbove = true;
          return _URC_NO_REASON;
        }
        S.Room = S.IsAbove ? Boundary - S.Object : 0;
        return _URC_END_OF_STACK;
      },
      &Found);
  return Found.Room;
}
