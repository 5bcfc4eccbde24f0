/* Facts that are accepted must give a time that exists and a location in UTF-8; the others must change nothing. */
#include <stdlib.h>

#include "agent/facts.h"
#include "base/utf8.h"
#include "values/calendar.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    nd_facts facts = {.location = "attic", .location_length = 5};
    needle_error error = {0};
    bool accepted = nd_facts_parse((nd_str){(const char *)data, size}, &facts, &error) == NEEDLE_OK;
    nd_str location = {facts.location, facts.location_length};
    nd_datetime now = facts.setting.now;
    if (!accepted && (!nd_str_is(location, "attic") || !error.message[0] || !nd_utf8_valid(nd_str_of(error.message))))
        abort();
    if (location.length > ND_MAX_LOCATION_BYTES || !nd_utf8_valid(location)) abort();
    if (facts.has_date && (!nd_date_exists(now.year, now.month, now.day) || (unsigned)now.hour > 23 ||
                           (unsigned)now.minute > 59 || (unsigned)now.second > 59))
        abort();
    return 0;
}
