#include "agent/facts.h"

#include "base/error.h"
#include "base/utf8.h"

static needle_status take(nd_facts *facts, nd_str key, nd_str value, needle_error *error) {
    if (!value.length) return NEEDLE_OK;
    if (nd_str_equal_fold(key, ND_STR("locale"))) nd_setting_locale(&facts->setting, value);
    if (nd_str_equal_fold(key, ND_STR("date"))) {
        facts->has_date = nd_parse_date_fact(value, &facts->setting.now);
        if (!facts->has_date)
            return nd_fail(error, NEEDLE_INVALID_ARGUMENT,
                           "the date fact must look like 2027-03-09 Tue 14:30, not '%.*s'",
                           (int)ND_MIN(value.length, 80), value.data);
    }
    if (nd_str_equal_fold(key, ND_STR("location"))) {
        if (value.length > ND_MAX_LOCATION_BYTES)
            return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the location fact is longer than %d bytes",
                           ND_MAX_LOCATION_BYTES);
        memcpy(facts->location, value.data, facts->location_length = value.length);
    }
    return NEEDLE_OK;
}

needle_status nd_facts_parse(nd_str text, nd_facts *facts, needle_error *error) {
    if (text.length > NEEDLE_MAX_REQUEST_BYTES)
        return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the facts are longer than %d bytes", NEEDLE_MAX_REQUEST_BYTES);
    if (!nd_utf8_valid(text)) return nd_fail(error, NEEDLE_INVALID_ARGUMENT, "the facts are not valid UTF-8");
    nd_facts read = {0};
    for (size_t start = 0, end; start < text.length; start = end + 1) {
        for (end = start; end < text.length && text.data[end] != ';' && text.data[end] != '\n';) end++;
        const char *colon = memchr(text.data + start, ':', end - start);
        if (!colon) continue;
        size_t middle = (size_t)(colon - text.data);
        needle_status status = take(&read, nd_str_trim(nd_str_slice(text, (nd_range){start, middle})),
                                    nd_str_trim(nd_str_slice(text, (nd_range){middle + 1, end})), error);
        if (status != NEEDLE_OK) return status;
    }
    *facts = read;
    return NEEDLE_OK;
}

nd_setting nd_facts_setting(const nd_facts *facts) {
    nd_setting setting = facts->setting;
    if (!facts->has_date) setting.now = nd_local_time();
    return setting;
}
