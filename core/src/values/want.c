/* Works out from a parameter's name, description and format what form its value should take. */
#include "values/wording.h"

enum { MAX_NAME = 128 };

/* Whether the capital at `at` follows the prefix of a unit that ends the name: energy_kWh. */
static bool follows_prefix(nd_str name, size_t at) {
    size_t rest = name.length - at;
    bool begins = at == 1 ? rest == 2 : rest <= 2 && name.data[at - 2] == '_'; /* A whole name mB is a mass. */
    return begins && strchr("kmunpe", name.data[at - 1]);
}

/* "maxSpeed_kmH" becomes "max Speed km H". */
static nd_str split_name(nd_str name, char words[MAX_NAME]) {
    size_t length = 0;
    for (size_t i = 0; i < name.length && length + 2 <= MAX_NAME; i++) {
        char c = name.data[i];
        if (i && nd_is_upper(c) && nd_is_lower(name.data[i - 1]) && !follows_prefix(name, i)) words[length++] = ' ';
        words[length++] = c == '_' || c == '-' || c == '.' ? ' ' : c;
    }
    return (nd_str){words, length};
}

bool nd_either_mentions(const nd_wording *words, const char *phrases) {
    return nd_mentions(&words->name, phrases) || nd_mentions(&words->description, phrases);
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

static nd_tense tense_of(const nd_wording *words, const nd_scan *tool) {
    const nd_scan *name = &words->name;
    if (nd_mentions(name, "birth|birthdate|dob|born|died|since|happened|occurred|incident|received|spent|purchased|"
                          "created|modified|updated|issued|inspected|tested|lost|missed|aired") ||
        nd_mentions(&words->description, "date of birth"))
        return ND_PAST;
    if (nd_mentions(name, "due|next|expiry|expires|expiring|expiration|deadline|renewal|renews|reminder|recall|eta|"
                          "follow up|valid until|valid to"))
        return ND_DUE;
    if (nd_mentions(tool, "logs?|history|historical|expenses?|statement|transactions|spending|receipt"))
        return nd_mentions(name, "until") ? ND_LATELY : ND_PAST;
    if (nd_mentions(name, "dated|collected|taken|given|posted|sent")) return ND_LATELY;
    if (nd_mentions(tool, "book|booking|reserve|reservation|schedule|flights?|fares?|trains?|trips?|hotels?|stays?|"
                          "rooms?|rentals?|tickets|availability|available|slots?|forecast") ||
        nd_mentions(name, "depart|departure|arrive|arrival|return|check in|check out|checkin|checkout|pickup"))
        return ND_BOOKED;
    return nd_mentions(tool, "search|find|get|list|show|read|query|export|report|usage") ? ND_LATELY : ND_ANY_TENSE;
}

static nd_subject subject_of(const nd_scan *name, const nd_scan *tool) {
    static const char rising[] = "wake|wakeup|sunrise";
    if (nd_mentions(name, rising)) return ND_RISING;
    if (nd_mentions(name, "bedtime|bed time|to bed") && !nd_mentions(name, "ends?|until")) return ND_RETIRING;
    return nd_mentions(tool, rising) ? ND_RISING : nd_mentions(tool, "alarms?") ? ND_ALARM : ND_ANY_SUBJECT;
}

nd_want nd_want_of(const nd_parameter *parameter) {
    nd_want want = {.kind = parameter->type, .minimum = parameter->minimum, .maximum = parameter->maximum};
    char name[MAX_NAME], tool_name[MAX_NAME];
    static const nd_setting english = {0};
    nd_wording words;
    words.description.want = &want, words.description.setting = &english;
    nd_scan_text(&words.name, split_name(parameter->name, name));
    nd_scan_text(&words.description, parameter->description);
    nd_scan tool;
    nd_scan_text(&tool, split_name(parameter->tool, tool_name));
    want.tense = tense_of(&words, &tool);
    want.subject = subject_of(&words.name, &tool);
    if (want.kind == ND_WANT_TEXT)
        want_string(&words, parameter, &want);
    else
        nd_want_number(&words, &want);
    return want;
}
