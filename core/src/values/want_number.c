/* Works out from a numeric parameter's name and description what it measures. */
#include <math.h>

#include "values/number.h"
#include "values/units.h"
#include "values/wording.h"

/* Words that show what a parameter measures, in the order of nd_dimension. */
static const char dimension_cues[] =
    "time|duration|timeout|delay|interval|period|wait|timer|ttl|length|offset|lead|snooze|fade|eta|after|"
    "before|every|ago|cook|prep|exposure;"
    "length|distance|height|width|depth|radius|diameter|altitude|elevation|size|range|thickness|accuracy;"
    "weight|mass|protein|fat|carbs|sugar|fiber|fibre|amount|dose|quantity;volume|capacity|water|fuel|amount;"
    "temp|temperature|setpoint|target|heat|cool;voltage;current;power;energy";

static bool is_cued(const nd_scan *scan, nd_dimension dimension) {
    for (int at = 0; at < scan->count; at++)
        for (nd_match match = {0}; nd_next_match(scan, at, dimension_cues, &match);)
            if (ND_TIME + match.row == (int)dimension) return true;
    return false;
}

/* The unit at `*at`. A name with several meanings takes the one that the parameter's other words suggest. */
static int read_unit(const nd_wording *words, const nd_scan *scan, int *at) {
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
    if (scan == &words->name) return doubtful && !(plain == ND_SECOND && first) ? 0 : plain;
    /* "In Pa" states a unit, and "in Pa·s" another. */
    bool stated =
        nd_follows(scan, first, "in") && nd_token_text(scan, first).length > 1 && !nd_starts(scan, *at, "·|s");
    return doubtful && !stated ? 0 : plain;
}

static int unit_of_name(const nd_wording *words) {
    const nd_scan *name = &words->name;
    int found = 0;
    for (int at = 0; at < name->count;) {
        int first = at, unit = read_unit(words, name, &at);
        if (at == first) at++;
        if (nd_starts(name, first, "per")) return unit ? unit : found; /* What follows divides. */
        bool last = at == name->count;
        if (!unit || (nd_unit_is_doubtful(name, first, at) && (!last || !first))) continue;
        if (nd_str_is(nd_token_text(name, first), "mw")) continue; /* Mega or milli: the speaker's unit decides. */
        if (nd_starts(name, first, "min") && nd_mentions(&words->description, "minimum|lowest|shortest")) continue;
        /* "second", "m2", "day_rate", "night_level". */
        if (nd_starts(name, first, "second") || (!first && nd_digit_count(name, at - 1))) continue;
        bool singular = nd_starts(name, first, "minute|hour|day|night|week|month|year|foot|cup|degree|molar|mole|mol");
        if (singular && !last && !nd_starts(name, at, "count")) continue;
        if (nd_starts(name, first, "day|night|week|month|year") && nd_follows(name, first, "of|of the|in|a|each"))
            continue;
        found = unit;
    }
    return found;
}

/* Sets `*stated_plainly` if the unit is given as such: "in metres", "(kg)". */
static int unit_of_description(const nd_wording *words, bool *stated_plainly) {
    const nd_scan *text = &words->description;
    int found = 0, found_rank = 0;
    for (int at = 0; at < text->count;) {
        int first = at, unit = read_unit(words, text, &at);
        if (at == first) at++;
        bool bracketed = nd_starts(text, first - 1, "(|[") && nd_starts(text, at, ")|]|,");
        if (!unit && bracketed) unit = nd_starts(text, first, "s") ? ND_SECOND : 0;
        if (bracketed && nd_token_at(text, first - 1).glued && unit == ND_SECOND) continue; /* "item(s)" */
        /* Units of an example ("60 for 1 hour") or a divisor ("per day") are not the parameter's. */
        bool example = nd_digit_count(text, first - 1) && !nd_starts(text, first - 2, "to|" ND_DASH);
        if (!unit || example ||
            nd_follows(text, first,
                       "per|/|/(|each|every|one|the|of the|default|default is|defaults to|not|not in|"
                       "e.g.|each extra|each additional"))
            continue;
        if (nd_follows(text, first, "an?") && !nd_follows(text, first, "as an?")) continue;
        if (nd_starts(text, first, "second|minute|hour|day|night|week|month|year|molar mass") && !bracketed &&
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

/* The unit that divides in "calls per hour" or kg/m³; 0 unless there is just one. */
static int divisor_of(const nd_scan *text) {
    int found = 0;
    for (int at = 0; at < text->count;) {
        int unit = nd_lookup_divisor(text, &at, ND_LENGTH);
        if (unit && found && unit != found) return 0;
        if (unit) found = unit;
        /* A speed is passed over whole, as a spoken one is read whole. */
        if (!unit && (nd_starts(text, at, "a") || !nd_lookup_unit(text, &at, ND_LENGTH))) at++;
    }
    return found;
}

/* The last word of the name, if it is short enough for a symbol and not plainly something else. */
static void find_symbol(const nd_wording *words, nd_want *want) {
    const nd_scan *name = &words->name;
    int last = name->count - 1;
    nd_str word = nd_token_text(name, last);
    if (nd_starts(name, last, "min") && (!last || nd_mentions(&words->description, "minimum|lowest|shortest"))) return;
    if (nd_token_at(name, last).kind != ND_TOKEN_WORD || nd_starts(name, last, "a|y|day") ||
        nd_follows(name, last, "per"))
        return;
    if (word.length <= 3 || (nd_starts(name, last, "second") && nd_follows(name, last, "from|to|at|start|end")))
        memcpy(want->symbol, word.data, word.length);
}

/* The description's unit if it states one, else the name's, else any that the description mentions. */
static void find_unit(const nd_wording *words, nd_want *want) {
    const nd_scan *description = &words->description;
    if (nd_mentions(description, "unless|depending on|given units?|specified units?|chosen units?|selected units?|"
                                 "same units?|units? specified|units? given"))
        return;
    bool stated = false;
    int named = unit_of_name(words), described = unit_of_description(words, &stated);
    if (!named || named == ND_DEGREE || (stated && described != ND_DEGREE)) named = described;
    if (!named && nd_mentions(description, "smallest currency unit|minor units?|minor currency units?"))
        named = ND_CENT;
    want->unit = named;
    want->per = divisor_of(&words->name);
    if (!want->per) want->per = divisor_of(description);
    if (!stated || described == ND_DEGREE) find_symbol(words, want);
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
static bool is_fraction(const nd_wording *words, const nd_want *want) {
    const nd_scan *description = &words->description;
    bool in_percent = want->unit == ND_PERCENT;
    if (want->kind != ND_WANT_NUMBER || (want->unit && !in_percent)) return false;
    if (isfinite(want->maximum) && want->maximum > 1) return false;
    if (want->maximum == 1 && (want->minimum == 0 || want->minimum == -1 || !isfinite(want->minimum))) return true;
    if (shows_fraction(description, in_percent)) return true;
    if (nd_mentions(description, "not an? decimal|not as an? decimal|not an? fraction|not as an? fraction|0 to 1.5|"
                                 "0 to 1,000|0 to 100|0 and 100|0-100"))
        return false;
    if (nd_mentions(description, "0 to 1|0 and 1|0-1|0.0 to 1.0|0.0 and 1.0|0.0-1.0|fraction")) return true;
    if (nd_mentions(description, "as an? decimal|as decimal|decimal form|in decimal|(decimal"))
        return !(in_percent && nd_mentions(description, "decimal number|decimal value"));
    return !in_percent && nd_either_mentions(words, "probability|significance|p value|proportion");
}

/* How to read the numbers of a parameter that has no unit to convert to. */
static int manner_of(const nd_wording *words, int unit) {
    if (nd_mentions(&words->name, "latitude|longitude|lat|lon|lng")) return ND_COORDINATE;
    if (unit == ND_DEGREE && nd_either_mentions(words, "angle")) return ND_ARC_DEGREE;
    if (nd_either_mentions(words, "temperature|temp")) return ND_DEGREE;
    return nd_mentions(&words->name, "rating|stars?") ? ND_RATING : 0;
}

static void find_part(const nd_scan *name, nd_want *want) {
    for (int at = 0; at < name->count; at++) {
        int end = at, row = nd_lookup(name, &end,
                                      "year;month;day|day of month|day of the month;hour|hour of day|hh;"
                                      "minute|mm;hours;minutes");
        if (row < 0 || (nd_starts(name, at, "mm") && want->maximum != 59) || nd_follows(name, at, "per|of|a") ||
            (end < name->count && !nd_starts(name, end, "number|24|of birth")))
            continue;
        want->plural = row >= ND_PART_MINUTE;
        want->part = (nd_part)(want->plural ? row - 1 : row + 1);
        return;
    }
}

static bool counts_closure(const nd_wording *words) {
    const nd_scan *text = &words->description;
    return nd_mentions(&words->name, "closed|closure") ||
           nd_mentions(text, "0%? open|0%? is open|0%? = open|0%? (open|0%? is fully open|0%? = fully open") ||
           (nd_mentions(text, "% closed|percent closed") && !nd_mentions(text, "open"));
}

void nd_want_number(nd_wording *words, nd_want *want) {
    static const char money[] = "price|cost|fee|budget|salary|payment|tip|balance|fare|rent|money|bill|"
                                "revenue|dollars|euros|usd|eur|gbp|currency";
    bool sum = nd_either_mentions(words, "amount|total") &&
               !nd_either_mentions(words, "amount of|number of|distance|length|height|climb|ascent|descent");
    bool priced = nd_either_mentions(words, money);
    words->money = (sum || priced) && !nd_either_mentions(words, "weight|mass");
    find_unit(words, want);
    want->money = words->money && (!want->unit || nd_dimension_of(want->unit) == ND_MONEY);
    if (is_fraction(words, want)) want->unit = ND_FRACTION, want->money = false;
    if (!want->unit || want->unit == ND_DEGREE) want->unit = manner_of(words, want->unit);
    if (!want->unit || want->unit == ND_CURRENCY || want->unit == ND_YEAR) {
        int scale = priced ? nd_lookup(&words->name, &(int){words->name.count - 1}, "k;m|mn;bn") : -1;
        if (scale >= 0) want->unit = ND_THOUSANDS + scale;
        if (nd_either_mentions(words, "in thousands")) want->unit = ND_THOUSANDS;
        if (nd_either_mentions(words, "millions|million years")) want->unit = ND_MILLIONS;
        if (nd_either_mentions(words, "billions")) want->unit = ND_BILLIONS;
    }
    want->binary = nd_either_mentions(words, "memory|ram|mem");
    want->size = nd_mentions(&words->name, "thickness|length|width|height|depth|diameter|gap|dose");
    want->closes = counts_closure(words);
    want->timely = nd_mentions(&words->name, "h|hr|m|at|when|from|to|start|end|until|before|after|on") ||
                   nd_either_mentions(words, "time|date|day|month|hours?|minutes?|clock");
    if (want->kind == ND_WANT_INTEGER) find_part(&words->name, want);
}
