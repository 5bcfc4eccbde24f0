/* Lets the trainer and the scoring script see what the core would read. It is no part of the public interface. */
#ifndef ND_VALUES_INSPECT_H
#define ND_VALUES_INSPECT_H

#include "needle.h"

/* Reads {"text", "name", "schema", "tool"?, "date"?, "locale"?, "offset"?, "others"?, "clause"?}, with positions in
 * bytes, and writes {"kind", "mentions": [{"start", "end", "status", "value"?}]}: every distinct mention that a pointer
 * into the text can read, or with an offset, just the one there. */
NEEDLE_API int32_t needle_inspect_value(const char *request, size_t length, needle_output *output);

#endif
