/* The part of Android's C library, at API 24, that the core may use. `build_android.py --check-build` compiles against
 * it in place of the NDK's headers, so that a call to anything else fails. Nothing built with it is ever run: only the
 * fields that the core reads are declared, and the layouts are not bionic's. Keep a declaration on one line. */
#ifndef BIONIC_LIBC_H
#define BIONIC_LIBC_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* A 32-bit process reaches files beyond 2 GB through functions of another name. */
#if !defined(__LP64__) && _FILE_OFFSET_BITS == 64
#define LARGE(name) __asm__(name)
typedef long long off_t;
#else
#define LARGE(name)
typedef long off_t;
#endif

typedef int pid_t;
typedef long time_t;
typedef ptrdiff_t ssize_t;

/* What the compiler itself refers to. */
extern uintptr_t __stack_chk_guard;
void __stack_chk_fail(void);

/* errno.h */
enum { EPERM = 1, ENOENT = 2, EINTR = 4, EBADF = 9, ENOMEM = 12, EACCES = 13, EEXIST = 17, ENOTDIR = 20, EISDIR = 21 };
enum { EINVAL = 22, EMFILE = 24, ENOSPC = 28, EROFS = 30, ENAMETOOLONG = 36 };
#define errno (*__errno())
int *__errno(void);

/* fcntl.h, unistd.h */
enum { O_RDONLY = 0, O_WRONLY = 01, O_CREAT = 0100, O_EXCL = 0200, O_NONBLOCK = 04000, O_CLOEXEC = 02000000 };
enum { _SC_PAGESIZE = 0x27 };
int open(const char *, int, ...);
int close(int);
int fsync(int);
int unlink(const char *);
ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
pid_t getpid(void);
long sysconf(int);

/* pthread.h, sched.h */
typedef long pthread_t;
typedef struct {
    int32_t state[12];
} pthread_mutex_t, pthread_cond_t;
int pthread_create(pthread_t *, const void *, void *(*)(void *), void *);
int pthread_join(pthread_t, void **);
int pthread_mutex_init(pthread_mutex_t *, const void *);
int pthread_mutex_destroy(pthread_mutex_t *);
int pthread_mutex_lock(pthread_mutex_t *);
int pthread_mutex_unlock(pthread_mutex_t *);
int pthread_cond_init(pthread_cond_t *, const void *);
int pthread_cond_destroy(pthread_cond_t *);
int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *);
int pthread_cond_broadcast(pthread_cond_t *);
int sched_yield(void);

/* stdio.h */
int rename(const char *, const char *);
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, va_list);

/* stdlib.h */
int abs(int);
long long llabs(long long);
void *malloc(size_t);
int posix_memalign(void **, size_t, size_t);
void free(void *);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

/* string.h */
void *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
char *strchr(const char *, int);
char *strpbrk(const char *, const char *);
int strcmp(const char *, const char *);
size_t strlen(const char *);

/* sys/auxv.h */
enum { AT_HWCAP = 16, AT_HWCAP2 = 26 };
unsigned long getauxval(unsigned long);

/* sys/mman.h */
enum { PROT_READ = 1, MAP_PRIVATE = 2 };
#define MAP_FAILED ((void *)-1)
void *mmap(void *, size_t, int, int, int, off_t) LARGE("mmap64");
int munmap(void *, size_t);

/* sys/resource.h */
enum { RUSAGE_SELF = 0 };
struct rusage {
    long ru_maxrss;
};
int getrusage(int, struct rusage *);

/* sys/stat.h */
#define S_ISREG(mode) (((mode) & 0170000) == 0100000)
struct stat {
    unsigned st_mode;
    long long st_size;
};
int fstat(int, struct stat *);

/* time.h */
enum { CLOCK_MONOTONIC = 1 };
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};
struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year;
};
int clock_gettime(int, struct timespec *);
struct tm *localtime_r(const time_t *, struct tm *);
time_t time(time_t *);
void tzset(void);

#endif
