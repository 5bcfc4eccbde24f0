/* The values of `format` that are enforced. */
#ifndef ND_FORMAT_H
#define ND_FORMAT_H

#include "base/str.h"

typedef bool nd_format_check(nd_str text);

/* Null for a format that is only an annotation. */
nd_format_check *nd_format_named(nd_str name);

#endif
