/* Works out from a parameter's name, description and format what form its value should take. */
#include "values/units.h"

enum { MAX_NAME = 128 };

/* Words that show what a parameter measures, in the order of nd_dimension. */
static const char dimension_cues[] =
    "time|duration|timeout|delay|interval|period|wait|timer|ttl|length|offset|lead|snooze|fade|eta|age;"
    "length|distance|height|width|depth|radius|diameter|altitude|elevation|size|range|thickness|accuracy;"
    "weight|mass|protein|fat|carbs|sugar|fiber|fibre|amount|dose|quantity;volume|capacity|water|fuel|amount;"
    "temp|temperature|setpoint|target|heat|cool;voltage;current;power;energy";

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

static bool mentions(const nd_scan *scan, const char *phrases) {
    return nd_contains(scan, 0, scan->count, phrases);
}

static bool is_cued(const nd_scan *scan, nd_dimension dimension) {
    const char *table = dimension_cues;
    for (int row = ND_TIME; table && row < (int)dimension; row++) nd_match_row(scan, -1, &table);
    for (int at = 0; table && dimension && at < scan->count; at++)
        if (nd_match_row(scan, at, &(const char *){table}) > at) return true;
    return false;
}

typedef struct {
    nd_scan name, description;
    bool money;
} parameter_words;

/* The unit at `*at`. A name with several meanings takes the one that the parameter's other words suggest. */
static int read_unit(const parameter_words *words, const nd_scan *scan, int *at) {
    int first = *at, plain = nd_lookup_unit(scan, at, words->money ? ND_MONEY : ND_MASS);
    if (!plain) return 0;
    bool doubtful = nd_unit_is_doubtful(scan, first, *at);
    if (words->money && nd_dimension_of(plain) == ND_MONEY && !doubtful) return plain;
    for (int source = 0; source < 2; source++) {
        for (int dimension = ND_ENERGY; dimension >= ND_TIME; dimension--) {
            int unit = nd_lookup_unit(scan, &(int){first}, (nd_dimension)dimension);
            if ((int)nd_dimension_of(unit) == dimension &&
                is_cued(source ? &words->description : &words->name, (nd_dimension)dimension))
                return unit;
        }
    }
    return doubtful ? 0 : plain;
}

static int unit_of_name(const parameter_words *words) {
    const nd_scan *name = &words->name;
    int found = 0;
    for (int at = 0; at < name->count;) {
        int first = at, unit = read_unit(words, name, &at);
        if (at == first) at++;
        if (nd_starts(name, first, "per")) return unit ? unit : found; /* What follows divides. */
        bool last = at == name->count;
        if (!unit || (nd_unit_is_doubtful(name, first, at) && (!last || !first))) continue;
        if (nd_starts(name, first, "min") && mentions(&words->description, "minimum|lowest|shortest")) continue;
        /* "second_number", "day_rate", "night_level". */
        bool singular = nd_starts(name, first, "second|minute|hour|day|night|week|month|year|foot|cup|degree");
        if (singular && !last && !nd_starts(name, at, "count")) continue;
        if (nd_starts(name, first, "day|night|week|month|year") && nd_follows(name, first, "of|of the|a|each"))
            continue;
        found = unit;
    }
    return found;
}

static int unit_of_description(const parameter_words *words) {
    const nd_scan *text = &words->description;
    int found = 0, found_rank = 0;
    for (int at = 0; at < text->count;) {
        int first = at, unit = read_unit(words, text, &at);
        if (at == first) at++;
        bool bracketed = nd_starts(text, first - 1, "(|[") && nd_starts(text, at, ")|]|,|;");
        if (!unit && bracketed) unit = nd_starts(text, first, "s") ? ND_SECOND : 0;
        if (bracketed && nd_token_at(text, first - 1).glued && unit == ND_SECOND) continue; /* "item(s)" */
        /* Units of an example ("60 for 1 hour") or a divisor ("per day") are not the parameter's. */
        bool example = nd_digit_count(text, first - 1) && !nd_starts(text, first - 2, "to|" ND_DASH);
        if (!unit || example || nd_follows(text, first, "per|/|an?|each|every|one|the|of the")) continue;
        if (nd_starts(text, first, "second|minute|hour|day|night|week|month|year") && !bracketed &&
            !nd_follows(text, first, "in"))
            continue;
        bool stated = bracketed || nd_follows(text, first, "in|in whole|number of|how many|as an?|unit:|units:");
        if (nd_unit_is_doubtful(text, first, at) && (!stated || nd_starts(text, first, "in|a"))) continue;
        int other = at;
        if (nd_take(text, &other, "or|or in|/|, or|,") &&
            nd_dimension_of(read_unit(words, text, &other)) == nd_dimension_of(unit) && nd_dimension_of(unit))
            return 0; /* "In miles or km": another parameter says which. */
        int rank = stated ? 3 : first == 0 ? 2 : 1;
        if (rank == 1 && found_rank == 1 && unit != found) found = 0;
        if (rank > found_rank) found = unit, found_rank = rank;
    }
    return found;
}

static void find_part(const nd_scan *name, nd_want *want) {
    for (int at = 0; at < name->count; at++) {
        int end = at, row = nd_lookup(name, &end,
                                      "year;month;day|day of month|day of the month;hour|hour of day;"
                                      "minute;hours;minutes");
        if (row < 0 || nd_follows(name, at, "per|of|a") ||
            (end < name->count && !nd_starts(name, end, "number|24|of birth")))
            continue;
        want->plural = row >= ND_PART_MINUTE;
        want->part = (nd_part)(want->plural ? row - 1 : row + 1);
        return;
    }
}

static void want_number(parameter_words *words, nd_want *want) {
    static const char money[] = "price|cost|amount|fee|budget|salary|payment|tip|balance|fare|rent|money|bill|total|"
                                "dollars|euros|usd|eur|gbp|currency";
    const nd_scan *name = &words->name, *description = &words->description;
    words->money = (mentions(name, money) || mentions(description, money)) && !mentions(name, "weight|mass") &&
                   !mentions(description, "weight|mass");
    want->unit = unit_of_name(words);
    if (!want->unit || want->unit == ND_DEGREE) want->unit = unit_of_description(words);
    if (want->unit == ND_DEGREE) want->unit = 0;
    if (!want->unit && mentions(description, "smallest currency unit|minor units?|minor currency units?"))
        want->unit = ND_CENT;

    bool unit_range = want->maximum == 1 && (want->minimum == 0 || want->minimum == -1 || want->minimum < -1e300);
    bool as_fraction = mentions(description, "as an? decimal|as decimal|fraction|decimal form|in decimal|(decimal|"
                                             "a decimal|0 to 1|0 and 1|0-1|0.0 to 1.0|0.0 and 1.0|0.0-1.0") &&
                       !mentions(description, "0 to 1.5|0 to 1,000");
    if (want->kind == ND_WANT_NUMBER && (!want->unit || want->unit == ND_PERCENT) &&
        (unit_range || (as_fraction && !(want->maximum > 1 && want->maximum < 1e300))))
        want->unit = ND_FRACTION;

    want->money = words->money && (!want->unit || nd_dimension_of(want->unit) == ND_MONEY);
    want->binary = mentions(name, "memory|ram|mem") || mentions(description, "memory|ram");
    if (want->kind == ND_WANT_INTEGER) find_part(name, want);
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

static void want_string(const parameter_words *words, const nd_parameter *parameter, nd_want *want) {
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
    want->short_time = clock_pattern ? colons == 1 : time && !holds(about, "mm:ss") && !holds(format, "mm:ss");
    want->spaced = holds(about, "dd hh") || holds(format, "dd hh") || holds(pattern, "{2} ");

    if (nd_str_is(format, "date") || nd_str_is(format, "time") || nd_str_is(format, "date-time")) {
        date = format.data[0] == 'd', time = !nd_str_is(format, "date");
        /* These formats have their seconds and their T, whatever a description says. */
        want->short_time &= clock_pattern, want->spaced = false;
    } else if (nd_str_is(format, "duration")) {
        want->kind = ND_WANT_DURATION;
        return;
    } else if (!date && !time && mentions(&words->description, "iso 8601|iso8601|iso-8601|rfc 3339|rfc3339")) {
        bool timed = mentions(&words->name, "time|datetime|timestamp|at") ||
                     mentions(&words->description, "time|datetime|timestamp");
        if (mentions(&words->name, "duration") || mentions(&words->description, "duration")) {
            want->kind = ND_WANT_DURATION;
            return;
        }
        date = true;
        time = timed || !(mentions(&words->name, "date|day") || mentions(&words->description, "date|day"));
    }
    want->kind = date && time ? ND_WANT_DATETIME : date ? ND_WANT_DATE : time ? ND_WANT_TIME : ND_WANT_TEXT;
}

nd_want nd_want_of(const nd_parameter *parameter) {
    nd_want want = {.kind = parameter->type, .minimum = parameter->minimum, .maximum = parameter->maximum};
    char name[MAX_NAME];
    parameter_words words;
    nd_scan_text(&words.name, split_name(parameter->name, name));
    nd_scan_text(&words.description, parameter->description);
    want.past =
        mentions(&words.name, "birth|birthdate|dob|born|since") || mentions(&words.description, "date of birth");
    if (want.kind == ND_WANT_TEXT)
        want_string(&words, parameter, &want);
    else
        want_number(&words, &want);
    return want;
}
