// Preloaded into cldoctor: makes its Nth change to the disk outside /tmp fail, or kills it there.
// STRIKE_AT is N, and STRIKE_HOW is "kill" or "fail". It says STRUCK on standard error when it does.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int countdown;
static int kills;

__attribute__((constructor)) static void arm(void) {
  countdown = atoi(getenv("STRIKE_AT"));
  kills = strcmp(getenv("STRIKE_HOW"), "kill") == 0;
  unsetenv("LD_PRELOAD");
}

static int is_due(int descriptor) {
  char link[64];
  char path[4096] = {0};
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  if (descriptor <= 2 || readlink(link, path, sizeof path - 1) < 0 || path[0] != '/') return 0;
  return strncmp(path, "/tmp", 4) != 0 && --countdown == 0;
}

static int strike(void) {
  syscall(SYS_write, 2, "STRUCK\n", 7);
  if (kills) raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}

#define UNLESS_DUE(descriptor, ...) return is_due(descriptor) ? strike() : (int)syscall(__VA_ARGS__)

int mkdirat(int at, const char* name, mode_t mode) { UNLESS_DUE(at, SYS_mkdirat, at, name, mode); }
int unlinkat(int at, const char* name, int flags) { UNLESS_DUE(at, SYS_unlinkat, at, name, flags); }
int symlinkat(const char* target, int at, const char* name) { UNLESS_DUE(at, SYS_symlinkat, target, at, name); }
int fchmod(int file, mode_t mode) { UNLESS_DUE(file, SYS_fchmod, file, mode); }
int fsync(int file) { UNLESS_DUE(file, SYS_fsync, file); }

int renameat(int at, const char* name, int to, const char* new_name) {
  UNLESS_DUE(at, SYS_renameat2, at, name, to, new_name, 0);
}

int linkat(int at, const char* name, int to, const char* new_name, int flags) {
  UNLESS_DUE(at, SYS_linkat, at, name, to, new_name, flags);
}

int fchownat(int at, const char* name, uid_t owner, gid_t group, int flags) {
  UNLESS_DUE(at, SYS_fchownat, at, name, owner, group, flags);
}

int openat(int at, const char* name, int flags, ...) {
  va_list more;
  va_start(more, flags);
  const int mode = flags & O_CREAT ? va_arg(more, int) : 0;
  va_end(more);
  UNLESS_DUE(flags & O_CREAT ? at : -1, SYS_openat, at, name, flags, mode);
}

ssize_t write(int file, const void* bytes, size_t size) {
  if (!is_due(file)) return syscall(SYS_write, file, bytes, size);
  syscall(SYS_write, file, bytes, size / 2);
  return strike();
}
