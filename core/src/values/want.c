/* Works out from a parameter's name, description and format what form its value should take. */
#include "values/wording.h"

enum { MAX_NAME = 128 };

/* "maxSpeed_kmH" becomes "max Speed km H". */
static nd_str split_name(nd_str name, char words[MAX_NAME]) {
    size_t length = 0;
    for (size_t i = 0; i < name.length && length + 2 <= MAX_NAME; i++) {
        char c = name.data[i];
        if (i && nd_is_upper(c) && nd_is_lower(name.data[i - 1])) words[length++] = ' ';
        words[length++] = c == '_' || c == '-' || c == '.' ? ' ' : c;
    }
    return (nd_str){words, length};
}

static bool holds(nd_str text, const char *part) {
    nd_str wanted = nd_str_of(part);
    for (size_t i = 0; i + wanted.length <= text.length; i++)
        if (nd_str_equal_fold((nd_str){text.data + i, wanted.length}, wanted)) return true;
    return false;
}

/* The colons of a pattern that stand for themselves and must be there. */
static int count_colons(nd_str pattern) {
    int count = 0;
    for (size_t i = 1; i < pattern.length; i++)
        count += pattern.data[i] == ':' && pattern.data[i - 1] != '?' && pattern.data[i - 1] != '(';
    return count;
}

static void want_string(const nd_wording *words, const nd_parameter *parameter, nd_want *want) {
    nd_str pattern = parameter->pattern, about = parameter->description, format = parameter->format;
    bool digits = holds(pattern, "\\d") || holds(pattern, "[0-9]");
    int colons = digits ? count_colons(pattern) : 0;
    bool date = holds(about, "yyyy-mm-dd") || holds(format, "yyyy-mm-dd") || holds(pattern, "\\d{4}-\\d{2}-\\d{2}") ||
                holds(pattern, "[0-9]{4}-[0-9]{2}-[0-9]{2}");
    bool clock_pattern =
        (colons == 1 || colons == 2) && !holds(pattern, "a-") && !holds(pattern, "m") &&
        (holds(pattern, "2[0-3]") || holds(pattern, "[0-2]") || holds(pattern, "[0-5]") || holds(pattern, "2}:"));
    bool time = clock_pattern || holds(about, "hh:mm") || holds(format, "hh:mm");
    if (holds(about, "hh:mm am") || holds(about, "am/pm")) time = clock_pattern;
    if (!date && nd_either_mentions(words, "duration|elapsed|length|pace")) time = false;
    want->short_time = clock_pattern ? colons == 1 : time && !holds(about, "mm:ss") && !holds(format, "mm:ss");
    want->spaced = holds(about, "dd hh") || holds(format, "dd hh") || holds(pattern, "{2} ");

    if (nd_str_is(format, "date") || nd_str_is(format, "time") || nd_str_is(format, "date-time")) {
        date = format.data[0] == 'd', time = !nd_str_is(format, "date");
        /* These formats have their seconds and their T, whatever a description says. */
        want->short_time &= clock_pattern, want->spaced = false;
    } else if (nd_str_is(format, "duration")) {
        want->kind = ND_WANT_DURATION;
        return;
    } else if (!date && !time && nd_mentions(&words->description, "iso 8601|iso8601|iso-8601|rfc 3339|rfc3339")) {
        bool timed = nd_mentions(&words->name, "time|datetime|timestamp|at") ||
                     nd_mentions(&words->description, "time|datetime|timestamp");
        if (nd_mentions(&words->name, "duration") || nd_mentions(&words->description, "duration")) {
            want->kind = ND_WANT_DURATION;
            return;
        }
        date = true;
        time = timed || !(nd_mentions(&words->name, "date|day") || nd_mentions(&words->description, "date|day"));
    }
    want->kind = date && time ? ND_WANT_DATETIME : date ? ND_WANT_DATE : time ? ND_WANT_TIME : ND_WANT_TEXT;
}

static bool keeps_records(nd_str tool, const nd_wording *words) {
    char name[MAX_NAME];
    nd_scan scan;
    nd_scan_text(&scan, split_name(tool, name));
    return nd_mentions(&scan, "log|logs|history|historical|expense|expenses|statement|transactions|spending|receipt") &&
           !nd_mentions(&words->name, "due|next|until|expiry|expires|deadline|renewal|reminder");
}

nd_want nd_want_of(const nd_parameter *parameter) {
    nd_want want = {.kind = parameter->type, .minimum = parameter->minimum, .maximum = parameter->maximum};
    char name[MAX_NAME];
    static const nd_setting english = {0};
    nd_wording words;
    words.description.want = &want, words.description.setting = &english;
    nd_scan_text(&words.name, split_name(parameter->name, name));
    nd_scan_text(&words.description, parameter->description);
    want.past =
        nd_mentions(&words.name, "birth|birthdate|dob|born|died|since|happened|occurred|incident|received|spent|"
                                 "purchased|created|modified|updated") ||
        nd_mentions(&words.description, "date of birth") || keeps_records(parameter->tool, &words);
    if (want.kind == ND_WANT_TEXT)
        want_string(&words, parameter, &want);
    else
        nd_want_number(&words, &want);
    return want;
}
