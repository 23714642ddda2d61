// Preloaded into a process, it disturbs the INTERRUPT_AT-th call that writes to
// a file under INTERRUPT_TREE. The signal INTERRUPT_BY then comes halfway
// through that call; if that is 0, the call fails as on a full disk.

#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static long readNumber(const char *Name) {
  const char *Text = getenv(Name);
  return Text ? strtol(Text, NULL, 10) : 0;
}

static int isChosen(int FD) {
  static long Count;
  char Link[64], Path[PATH_MAX] = "";
  const char *Tree = getenv("INTERRUPT_TREE");
  (void)snprintf(Link, sizeof(Link), "/proc/self/fd/%d", FD);
  return Tree && readlink(Link, Path, sizeof(Path) - 1) > 0 &&
         strncmp(Path, Tree, strlen(Tree)) == 0 &&
         ++Count == readNumber("INTERRUPT_AT");
}

/// Returns whether the call is to fail.
static int interrupt(void) {
  int Signal = (int)readNumber("INTERRUPT_BY");
  kill(getpid(), Signal);
  // Time for another thread to end the process, if it would.
  usleep(50000);
  errno = ENOSPC;
  return !Signal;
}

ssize_t write(int FD, const void *Bytes, size_t Size) {
  if (!isChosen(FD))
    return syscall(SYS_write, FD, Bytes, Size);
  ssize_t Done = syscall(SYS_write, FD, Bytes, (Size + 1) / 2);
  return interrupt() ? -1 : Done;
}

int ftruncate(int FD, off_t Size) {
  return isChosen(FD) && interrupt() ? -1
                                     : (int)syscall(SYS_ftruncate, FD, Size);
}
