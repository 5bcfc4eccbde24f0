/* Works out from a parameter's name, description and format what form its value should take. */
#include <math.h>

#include "values/number.h"
#include "values/units.h"

enum { MAX_NAME = 128 };

/* Words that show what a parameter measures, in the order of nd_dimension. */
static const char dimension_cues[] =
    "time|duration|timeout|delay|interval|period|wait|timer|ttl|length|offset|lead|snooze|fade|eta|after|"
    "before|every|within|ago|cook|prep|exposure;"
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

static bool either_mentions(const parameter_words *words, const char *phrases) {
    return mentions(&words->name, phrases) || mentions(&words->description, phrases);
}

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
    return doubtful && !(plain == ND_SECOND && first && scan == &words->name) ? 0 : plain;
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
        /* "second", "m2", "day_rate", "night_level". */
        if (nd_starts(name, first, "second") || (!first && nd_digit_count(name, at - 1))) continue;
        bool singular = nd_starts(name, first, "minute|hour|day|night|week|month|year|foot|cup|degree");
        if (singular && !last && !nd_starts(name, at, "count")) continue;
        if (nd_starts(name, first, "day|night|week|month|year") && nd_follows(name, first, "of|of the|a|each"))
            continue;
        found = unit;
    }
    return found;
}

/* Sets `*stated_plainly` if the unit is given as such: "in metres", "(kg)". */
static int unit_of_description(const parameter_words *words, bool *stated_plainly) {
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
        if (!unit || example ||
            nd_follows(text, first, "per|/|each|every|one|the|of the|default|default is|defaults to|not|not in"))
            continue;
        if (nd_follows(text, first, "an?") && !nd_follows(text, first, "as an?")) continue;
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
    *stated_plainly = found_rank == 3;
    return found;
}

/* The description's unit if it states one, else the name's, else any that the description mentions. */
static int unit_of(const parameter_words *words) {
    const nd_scan *description = &words->description;
    if (mentions(description, "unless|depending on|given units?|specified units?|chosen units?|selected units?|"
                              "same units?|units? specified|units? given"))
        return 0;
    bool stated = false;
    int named = unit_of_name(words), described = unit_of_description(words, &stated);
    if (!named || named == ND_DEGREE || (stated && described != ND_DEGREE)) named = described;
    if (!named && mentions(description, "smallest currency unit|minor units?|minor currency units?")) return ND_CENT;
    return named;
}

/* Whether a description's examples are shares out of one, as in "0.05 for 5%" and "default 0.95". */
static bool shows_fraction(const nd_scan *text, bool in_percent) {
    enum { MAX_EXAMPLES = 8 };
    nd_ratio plain[MAX_EXAMPLES], percent = nd_whole(0);
    int count = 0;
    for (int at = 0; at < text->count && count < MAX_EXAMPLES;) {
        nd_number number;
        if (!nd_read_numeral(text, &at, &number))
            at++;
        else if (nd_starts(text, at, "%|percent"))
            percent = nd_ratio_multiply(number.value, nd_ratio_of(1, 1, -2));
        else
            plain[count++] = number.value;
    }
    bool small = false, large = false;
    for (int i = 0; i < count; i++) {
        if (percent.top && !nd_ratio_less(plain[i], percent) && !nd_ratio_less(percent, plain[i])) return true;
        small |= plain[i].top && nd_ratio_less(plain[i], nd_whole(1));
        large |= nd_ratio_less(nd_whole(1), plain[i]);
    }
    return small && !large && !in_percent && !percent.top;
}

/* Whether a share is wanted out of one, so that 5% is 0.05. */
static bool is_fraction(const parameter_words *words, const nd_want *want) {
    const nd_scan *description = &words->description;
    bool in_percent = want->unit == ND_PERCENT;
    if (want->kind != ND_WANT_NUMBER || (want->unit && !in_percent)) return false;
    if (isfinite(want->maximum) && want->maximum > 1) return false;
    if (want->maximum == 1 && (want->minimum == 0 || want->minimum == -1 || !isfinite(want->minimum))) return true;
    if (shows_fraction(description, in_percent)) return true;
    if (mentions(description, "not an? decimal|not as an? decimal|not an? fraction|not as an? fraction|0 to 1.5|"
                              "0 to 1,000|0 to 100|0 and 100|0-100"))
        return false;
    if (mentions(description, "0 to 1|0 and 1|0-1|0.0 to 1.0|0.0 and 1.0|0.0-1.0|fraction")) return true;
    if (mentions(description, "as an? decimal|as decimal|decimal form|in decimal|(decimal"))
        return !(in_percent && mentions(description, "decimal number|decimal value"));
    return !in_percent && either_mentions(words, "probability|significance|p value|proportion");
}

/* How to read the numbers of a parameter that has no unit to convert to. */
static int manner_of(const parameter_words *words, int unit) {
    if (mentions(&words->name, "latitude|longitude|lat|lon|lng")) return ND_COORDINATE;
    if (unit == ND_DEGREE && either_mentions(words, "angle")) return ND_ARC_DEGREE;
    if (either_mentions(words, "temperature|temp")) return ND_DEGREE;
    return mentions(&words->name, "rating|stars?") ? ND_RATING : 0;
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
    static const char money[] = "price|cost|fee|budget|salary|payment|tip|balance|fare|rent|money|bill|"
                                "dollars|euros|usd|eur|gbp|currency";
    bool sum = either_mentions(words, "amount|total") && !either_mentions(words, "amount of|number of");
    words->money = (sum || either_mentions(words, money)) && !either_mentions(words, "weight|mass");
    want->unit = unit_of(words);
    want->money = words->money && (!want->unit || nd_dimension_of(want->unit) == ND_MONEY);
    if (is_fraction(words, want)) want->unit = ND_FRACTION, want->money = false;
    if (!want->unit || want->unit == ND_DEGREE) want->unit = manner_of(words, want->unit);
    if (!want->unit || want->unit == ND_CURRENCY) {
        if (either_mentions(words, "in thousands")) want->unit = ND_THOUSANDS;
        if (either_mentions(words, "millions")) want->unit = ND_MILLIONS;
        if (either_mentions(words, "billions")) want->unit = ND_BILLIONS;
    }
    want->binary = either_mentions(words, "memory|ram|mem");
    if (want->kind == ND_WANT_INTEGER) find_part(&words->name, want);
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
    if (!date && either_mentions(words, "duration|elapsed|length|pace")) time = false;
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
    static const nd_setting english = {0};
    parameter_words words;
    words.description.want = &want, words.description.setting = &english;
    nd_scan_text(&words.name, split_name(parameter->name, name));
    nd_scan_text(&words.description, parameter->description);
    want.past = mentions(&words.name, "birth|birthdate|dob|born|died|since|happened|occurred|incident|received|spent|"
                                      "purchased|created|modified|updated") ||
                mentions(&words.description, "date of birth");
    if (want.kind == ND_WANT_TEXT)
        want_string(&words, parameter, &want);
    else
        want_number(&words, &want);
    return want;
}
