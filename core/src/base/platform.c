#if defined(__APPLE__)
#define _DARWIN_C_SOURCE 1
#elif !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64 /* An asset may lie beyond 2 GB in its file, on a 32-bit system too. */
#endif

#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/scanner.h"

void *nd_alloc(size_t size) {
    void *memory;
    return size <= SIZE_MAX / 2 && posix_memalign(&memory, 64, size ? size : 1) == 0 ? memory : NULL;
}

void nd_free(void *memory) {
    free(memory);
}

/* ---- Files ---- */

/* In place of strerror, which depends on the locale and is not safe on threads. */
static const char *explain(int code) {
    switch (code) {
    case ENOENT: return "no such file or directory";
    case ENOTDIR: return "part of the path is not a directory";
    case EISDIR: return "it is a directory";
    case EPERM:
    case EACCES: return "permission denied";
    case EROFS: return "the file system is read-only";
    case ENOSPC: return "no space left";
    case EBADF: return "the descriptor is not open";
    case EMFILE: return "too many open files";
    case ENAMETOOLONG: return "the name is too long";
    case ENOMEM: return "out of memory";
    case EINVAL: return "invalid argument";
    default: return "system error";
    }
}

static needle_status fail_on(needle_error *error, const char *action, nd_str name, int code) {
    /* A long path loses its start, so that the cause still fits in the message. */
    size_t shown = ND_MIN(name.length, sizeof error->message - 128);
    return nd_fail(error, code == ENOMEM ? NEEDLE_OUT_OF_MEMORY : NEEDLE_IO_ERROR, "cannot %s %s%.*s: %s (errno %d)",
                   action, shown < name.length ? "..." : "", (int)shown, shown ? name.data + name.length - shown : "",
                   explain(code), code);
}

/* Puts `path` and a terminator in `out`. Returns 0 or an errno. */
static int terminate(nd_str path, nd_buffer *out) {
    if (path.length && memchr(path.data, '\0', path.length)) return EINVAL;
    nd_buffer_add(out, path);
    nd_buffer_char(out, '\0');
    return out->failed ? ENOMEM : 0;
}

static int open_file(const char *path, int flags) {
    int descriptor;
    do descriptor = open(path, flags | O_CLOEXEC, 0600);
    while (descriptor < 0 && errno == EINTR);
    return descriptor;
}

/* Maps `*length` bytes from `offset`, or the whole file when `length` is null. */
static needle_status map(int descriptor, nd_str name, uint64_t offset, const uint64_t *length, nd_mapping *mapping,
                         needle_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return fail_on(error, "read", name, errno);
    if (!S_ISREG(status.st_mode))
        return nd_fail(error, NEEDLE_IO_ERROR, "%.*s is not a regular file", (int)name.length, name.data);
    uint64_t held = (uint64_t)status.st_size, size = length ? *length : held;
    if (offset > held || size > held - offset)
        return nd_fail(error, NEEDLE_IO_ERROR, "the file has %llu bytes, too few for %llu at offset %llu",
                       (unsigned long long)held, (unsigned long long)size, (unsigned long long)offset);
    if (size > SIZE_MAX / 2) return fail_on(error, "map", name, ENOMEM);
    if (size == 0) {
        mapping->data = (const uint8_t *)"";
        return NEEDLE_OK;
    }
    size_t lead = (size_t)(offset & ((uint64_t)sysconf(_SC_PAGESIZE) - 1)), mapped = lead + (size_t)size;
    void *base = mmap(NULL, mapped, PROT_READ, MAP_PRIVATE, descriptor, (off_t)(offset - lead));
    if (base == MAP_FAILED) return fail_on(error, "map", name, errno);
    *mapping = (nd_mapping){(const uint8_t *)base + lead, (size_t)size, base, mapped};
    return NEEDLE_OK;
}

static needle_status map_path(nd_str path, bool optional, nd_mapping *mapping, needle_error *error) {
    *mapping = (nd_mapping){0};
    nd_buffer name = {0};
    int descriptor = -1, code = terminate(path, &name);
    /* Opening a pipe would otherwise wait for a writer. */
    if (!code && (descriptor = open_file(name.data, O_RDONLY | O_NONBLOCK)) < 0) code = errno;
    nd_buffer_free(&name);
    if (code) return optional && code == ENOENT ? NEEDLE_OK : fail_on(error, "open", path, code);
    needle_status status = map(descriptor, path, 0, NULL, mapping, error);
    close(descriptor);
    return status;
}

needle_status nd_map_path(nd_str path, nd_mapping *mapping, needle_error *error) {
    return map_path(path, false, mapping, error);
}

needle_status nd_map_path_if_any(nd_str path, nd_mapping *mapping, needle_error *error) {
    return map_path(path, true, mapping, error);
}

needle_status nd_map_descriptor(int descriptor, uint64_t offset, uint64_t length, nd_mapping *mapping,
                                needle_error *error) {
    *mapping = (nd_mapping){0};
    return map(descriptor, ND_STR("the file"), offset, &length, mapping, error);
}

void nd_unmap(nd_mapping *mapping) {
    if (mapping->base) munmap(mapping->base, mapping->mapped);
    *mapping = (nd_mapping){0};
}

/* Creates a file beside `path` that no other writer has. Returns 0 or an errno. */
static int create_draft(nd_str path, nd_buffer *name, int *descriptor) {
    for (int attempt = 0; attempt < 100; attempt++) {
        nd_buffer_clear(name);
        nd_buffer_add(name, path);
        nd_buffer_char(name, '.');
        nd_buffer_integer(name, (int64_t)(nd_seconds() * 1e6) + attempt);
        int code = terminate(ND_STR(".tmp"), name);
        if (!code && (*descriptor = open_file(name->data, O_WRONLY | O_CREAT | O_EXCL)) < 0) code = errno;
        if (code != EEXIST) return code;
    }
    return EEXIST;
}

/* Returns 0 or an errno. */
static int write_all(int descriptor, nd_str contents) {
    for (size_t done = 0; done < contents.length;) {
        ssize_t count = write(descriptor, contents.data + done, contents.length - done);
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) done += (size_t)count;
    }
    return fsync(descriptor) == 0 ? 0 : errno;
}

needle_status nd_write_file(nd_str path, nd_str contents, needle_error *error) {
    nd_buffer target = {0}, draft = {0};
    int descriptor = -1, code = terminate(path, &target);
    if (!code) code = create_draft(path, &draft, &descriptor);
    if (!code) {
        code = write_all(descriptor, contents);
        close(descriptor);
        if (!code && rename(draft.data, target.data) != 0) code = errno;
        if (code) unlink(draft.data);
    }
    nd_buffer_free(&target);
    nd_buffer_free(&draft);
    return code ? fail_on(error, "write", path, code) : NEEDLE_OK;
}

/* ---- Clocks and memory ---- */

double nd_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

nd_datetime nd_local_time(void) {
    time_t now = time(NULL);
    struct tm local = {.tm_year = 70, .tm_mday = 1};
    tzset(); /* The device may have changed zone since the last turn. */
    localtime_r(&now, &local);
    return (nd_datetime){local.tm_year + 1900, local.tm_mon + 1, local.tm_mday,
                         local.tm_hour,        local.tm_min,     ND_MIN(local.tm_sec, 59)};
}

#if defined(__linux__)
/* The peak of this address space, or 0. getrusage carries a parent's peak over exec; this figure starts afresh. */
static double own_peak_kb(void) {
    char status[4096];
    int descriptor = open_file("/proc/self/status", O_RDONLY);
    if (descriptor < 0) return 0;
    ssize_t length = read(descriptor, status, sizeof status);
    close(descriptor);

    nd_scanner in = {{status, length > 0 ? (size_t)length : 0}, 0};
    while (!nd_scan_done(&in) && !nd_scan_word(&in, "\nVmHWM:")) in.offset++;
    while (nd_scan_any(&in, " \t")) continue;
    double kb = 0;
    for (uint32_t digit; nd_scan_number(&in, 1, 10, &digit);) kb = kb * 10 + digit;
    return nd_scan_word(&in, " kB") ? kb : 0;
}
#endif

double nd_peak_ram_mb(void) {
#if defined(__linux__)
    double kb = own_peak_kb();
    if (kb > 0) return kb / 1024;
#endif
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0) return 0;
#if defined(__APPLE__)
    return (double)usage.ru_maxrss / (1024 * 1024);
#else
    return (double)usage.ru_maxrss / 1024;
#endif
}
