#include "schema/format.h"

#include "base/scanner.h"

static bool is_one_of(char c, const char *choices) {
    return c && strchr(choices, c);
}

static bool is_alphanumeric(char c) {
    return nd_is_alpha(c) || nd_is_digit(c);
}

/* ---- Dates and times: RFC 3339, with the offset optional ---- */

static bool two_digits(nd_scanner *in, uint32_t most, uint32_t *value) {
    return nd_scan_number(in, 2, 10, value) && *value <= most;
}

static bool take_date(nd_scanner *in) {
    static const uint8_t days[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    uint32_t year, month, day;
    if (!nd_scan_number(in, 4, 10, &year) || !nd_scan_char(in, '-') || !two_digits(in, 12, &month) ||
        !nd_scan_char(in, '-') || !two_digits(in, 31, &day))
        return false;
    bool leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return day >= 1 && day <= (uint32_t)days[month] + leap_day;
}

/* Hours and minutes, as minutes. */
static bool take_clock(nd_scanner *in, uint32_t *minutes) {
    uint32_t hour;
    if (!two_digits(in, 23, &hour) || !nd_scan_char(in, ':') || !two_digits(in, 59, minutes)) return false;
    *minutes += hour * 60;
    return true;
}

static bool take_time(nd_scanner *in) {
    enum { DAY = 24 * 60 };
    uint32_t minutes, second, offset = 0;
    if (!take_clock(in, &minutes) || !nd_scan_char(in, ':') || !two_digits(in, 60, &second)) return false;
    if (nd_scan_char(in, '.') && !nd_scan_digits(in).length) return false;
    bool east = nd_scan_peek(in) == '+';
    if (!nd_scan_any(in, "Zz") && nd_scan_any(in, "+-") && !take_clock(in, &offset)) return false;
    /* A leap second can only end the day in UTC. */
    return second < 60 || (minutes + (east ? DAY - offset : offset)) % DAY == DAY - 1;
}

static bool is_date(nd_str text) {
    nd_scanner in = {text, 0};
    return take_date(&in) && nd_scan_done(&in);
}

static bool is_time(nd_str text) {
    nd_scanner in = {text, 0};
    return take_time(&in) && nd_scan_done(&in);
}

static bool is_date_time(nd_str text) {
    nd_scanner in = {text, 0};
    return take_date(&in) && nd_scan_any(&in, "Tt") && take_time(&in) && nd_scan_done(&in);
}

/* Takes amounts of `units`, each at most once and in that order. False if there are none. */
static bool take_amounts(nd_scanner *in, const char *units) {
    size_t start = in->offset;
    for (; *units; units++) {
        nd_scanner ahead = *in;
        bool number = nd_scan_digits(&ahead).length;
        if (number && *units == 'S' && nd_scan_char(&ahead, '.')) number = nd_scan_digits(&ahead).length;
        if (number && nd_scan_char(&ahead, *units)) *in = ahead;
    }
    return in->offset > start;
}

/* ISO 8601: P2W, P1DT12H, PT1.5S. */
static bool is_duration(nd_str text) {
    nd_scanner in = {text, 0};
    if (!nd_scan_char(&in, 'P')) return false;
    if (take_amounts(&in, "W")) return nd_scan_done(&in);
    bool valid = take_amounts(&in, "YMD");
    if (nd_scan_char(&in, 'T')) valid = take_amounts(&in, "HMS");
    return valid && nd_scan_done(&in);
}

/* ---- Addresses and identifiers ---- */

/* Takes letters of any script, digits and the `others`. */
static nd_str take_word(nd_scanner *in, const char *others) {
    size_t start = in->offset;
    for (char c; c = nd_scan_peek(in), is_alphanumeric(c) || (uint8_t)c >= 0x80 || is_one_of(c, others);) in->offset++;
    return nd_str_slice(in->text, (nd_range){start, in->offset});
}

/* Dotted words at a host name. The quoted and bracketed forms, which few services take, do not pass. */
static bool is_email(nd_str text) {
    nd_scanner in = {text, 0};
    do {
        if (!take_word(&in, "!#$%&'*+-/=?^_`{|}~").length) return false;
    } while (nd_scan_char(&in, '.'));
    if (!nd_scan_char(&in, '@')) return false;
    do {
        nd_str label = take_word(&in, "-");
        if (!label.length || label.data[0] == '-' || label.data[label.length - 1] == '-') return false;
    } while (nd_scan_char(&in, '.'));
    return nd_scan_done(&in);
}

/* Takes the characters that any part of a URI may hold, and the `others`. */
static void take_uri_part(nd_scanner *in, const char *others) {
    for (uint32_t byte;;) {
        nd_scanner ahead = *in;
        char c = nd_scan_peek(in);
        if (is_alphanumeric(c) || is_one_of(c, "-._~!$&'()*+,;=:@") || is_one_of(c, others))
            in->offset++;
        else if (nd_scan_char(&ahead, '%') && nd_scan_number(&ahead, 2, 16, &byte))
            *in = ahead;
        else
            return;
    }
}

/* A scheme, and then only characters that RFC 3986 allows where they stand. */
static bool is_uri(nd_str text) {
    nd_scanner in = {text, 0};
    if (!nd_is_alpha(nd_scan_peek(&in))) return false;
    while (is_alphanumeric(nd_scan_peek(&in)) || is_one_of(nd_scan_peek(&in), "+-.")) in.offset++;
    if (!nd_scan_char(&in, ':')) return false;
    if (nd_scan_word(&in, "//")) take_uri_part(&in, "[]");
    take_uri_part(&in, "/?");
    if (nd_scan_char(&in, '#')) take_uri_part(&in, "/?");
    return nd_scan_done(&in);
}

static bool is_uuid(nd_str text) {
    static const char layout[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    if (text.length != sizeof layout - 1) return false;
    for (size_t i = 0; i < text.length; i++)
        if (layout[i] == '-' ? text.data[i] != '-' : nd_hex_digit(text.data[i]) < 0) return false;
    return true;
}

static bool is_ipv4(nd_str text) {
    nd_scanner in = {text, 0};
    for (int i = 0; i < 4; i++) {
        if (i && !nd_scan_char(&in, '.')) return false;
        nd_str octet = nd_scan_digits(&in);
        if (!octet.length || octet.length > 3 || (octet.length > 1 && octet.data[0] == '0')) return false;
        if (octet.length == 3 && nd_str_compare(octet, ND_STR("255")) > 0) return false;
    }
    return nd_scan_done(&in);
}

nd_format_check *nd_format_named(nd_str name) {
    static const struct {
        const char *name;
        nd_format_check *check;
    } formats[] = {
        {"date", is_date},   {"time", is_time}, {"date-time", is_date_time}, {"duration", is_duration},
        {"email", is_email}, {"uri", is_uri},   {"uuid", is_uuid},           {"ipv4", is_ipv4},
    };
    for (size_t i = 0; i < ND_COUNT(formats); i++)
        if (nd_str_is(name, formats[i].name)) return formats[i].check;
    return NULL;
}
