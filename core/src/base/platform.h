/* All that the core asks of the operating system, but for threads. */
#ifndef ND_PLATFORM_H
#define ND_PLATFORM_H

#include "base/buffer.h"
#include "needle.h"

/* Every allocation of the core goes through these. The memory is aligned to 64 bytes and is not zeroed. */
void *nd_alloc(size_t size);
void nd_free(void *memory);

typedef struct {
    const uint8_t *data;
    size_t size;
    void *base; /* The page-aligned start, and its length. */
    size_t mapped;
} nd_mapping;

needle_status nd_map_path(nd_str path, nd_mapping *mapping, needle_error *error);
/* The same, but a file that does not exist maps as an empty one. */
needle_status nd_map_path_if_any(nd_str path, nd_mapping *mapping, needle_error *error);
/* Fails if the file does not hold that range. */
needle_status nd_map_descriptor(int descriptor, uint64_t offset, uint64_t length, nd_mapping *mapping,
                                needle_error *error);
void nd_unmap(nd_mapping *mapping);

/* Replaces the file all at once, or leaves it as it was. */
needle_status nd_write_file(nd_str path, nd_str contents, needle_error *error);

double nd_seconds(void); /* A monotonic clock. */
double nd_peak_ram_mb(void);

typedef struct {
    int year, month, day, hour, minute, second;
} nd_datetime;

nd_datetime nd_local_time(void);

#endif
