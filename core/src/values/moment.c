/* Finds the days and times in a text, and gathers those that are said together. */
#include "values/moment.h"

#include "values/quantity.h"

/* Words that may follow a bare hour without making it a count. */
#define AFTER_HOUR                                                                                                     \
    "on|in|at|for|and|or|with|please|then|but|so|about|instead|every|each|next|this|if|when|that|because|"             \
    "after|before|as|too|again|rather|is|was|works|would|will|no|not|"                                                 \
    "the|i|we|thanks|called|titled|local|utc|gmt|est|pst|cet|" ND_RANGE_WORDS

static void set_instant(const nd_scan *scan, nd_period period, int sign, nd_moment *piece) {
    nd_datetime now = scan->setting->now;
    int64_t seconds = now.hour * 3600 + now.minute * 60 + now.second + sign * period.seconds;
    int64_t rest = (seconds % ND_DAY_SECONDS + ND_DAY_SECONDS) % ND_DAY_SECONDS;
    int64_t days = sign * period.days + (seconds - rest) / ND_DAY_SECONDS;
    piece->day = nd_day_of(nd_add_months(nd_today(scan), sign * (int)period.months) + (int)days);
    piece->clock = (nd_clock){.hour = (int)rest / 3600, .seconds = (int)rest % 3600, .settled = true};
    piece->relative = true;
}

/* "Now", "in 20 minutes", "two weeks ago", "3 days from now". */
static bool read_relative(const nd_scan *scan, int at, nd_moment *piece) {
    int next = at;
    nd_period period = {0};
    nd_value_status status = ND_VALUE_OK;
    bool ago = false, timed = true;
    if (nd_take(scan, &next, "now|right now|right away|straight away|immediately|asap")) {
        if (!nd_is_pointed(scan, at, next) && !nd_starts(scan, next, ND_RANGE_WORDS)) return false;
    } else {
        nd_quantity quantity;
        bool ahead = nd_take(scan, &next, "in|within|after");
        if (ahead) nd_take(scan, &next, "about|around|exactly|roughly|like|just|the next|another");
        if (!nd_read_quantity(scan, &next, ND_TIME, &quantity)) return false;
        if ((status = nd_period_of(&quantity, &period)) == ND_VALUE_NONE) return false;
        int side = nd_lookup(scan, &next, "ago|back;from now|from today|hence|later|time|'s? time|’s? time|out");
        if (side < 0 && !ahead) return false;
        if (!ahead && nd_follows(scan, next, "out|time|back") && !nd_is_pointed(scan, at, next)) return false;
        ago = side == 0 && !ahead;
        timed = nd_unit_is_below(quantity.terms[quantity.count - 1].unit, ND_DAY);
    }
    set_instant(scan, status == ND_VALUE_OK ? period : (nd_period){0}, ago ? -1 : 1, piece);
    piece->day.invalid |= status != ND_VALUE_OK;
    piece->clock.invalid = piece->day.invalid;
    piece->all = piece->day_words = (nd_tokens){at, next};
    if (timed) piece->clock_words = piece->all;
    return true;
}

/* "This time tomorrow", and "an hour before noon" when the hour is pointed at. */
static bool read_shifted_clock(const nd_scan *scan, int at, nd_moment *piece) {
    int next = at;
    nd_clock clock;
    if (nd_take(scan, &next, "this time")) {
        if (!nd_read_day(scan, &(int){next}, &(nd_day){0})) return false;
        nd_datetime now = scan->setting->now;
        clock = (nd_clock){.hour = now.hour, .seconds = now.minute * 60 + now.second, .settled = true};
    } else {
        nd_quantity quantity;
        nd_period period;
        if (!nd_read_quantity(scan, &next, ND_TIME, &quantity) || !nd_is_pointed(scan, at, next) ||
            nd_period_of(&quantity, &period) != ND_VALUE_OK || !period.seconds || period.seconds > ND_DAY_SECONDS / 2)
            return false;
        int side = nd_lookup(scan, &next, "before;after");
        if (side < 0 || period.days || period.months || !nd_read_clock(scan, &next, &clock)) return false;
        clock.seconds += (int)(side ? period.seconds : -period.seconds);
    }
    piece->clock = clock;
    piece->all = piece->clock_words = (nd_tokens){at, next};
    return true;
}

static bool read_daypart(const nd_scan *scan, int at, const nd_moment *before, nd_moment *piece) {
    int next = at;
    int lead = nd_lookup(scan, &next, "last;this|later this|earlier this;in the|at|every|each|during the");
    int row =
        nd_lookup(scan, &next, "mornings?|morn;afternoons?|arvo;evenings?|eve;night|nite;tonight|tonite|2night|2nite");
    bool today = row == 4, adjoins = before && before->all.end == at;
    if (today && lead >= 0) return false;
    if (row < 0 || nd_follows(scan, at, "good") || (row == 3 && lead < 0 && !adjoins)) return false;
    piece->daypart = today ? ND_NIGHT : (nd_daypart)(ND_MORNING + row);
    piece->all = piece->daypart_words = (nd_tokens){at, next};
    if (today || lead == 0 || lead == 1) {
        piece->day = nd_day_of(nd_today(scan) - (lead == 0));
        piece->day_words = piece->all;
    }
    return true;
}

/* Whether the tokens between a moment and `at` make a range of them. */
static bool is_ranged(const nd_scan *scan, const nd_moment *before, int at) {
    if (!before) return false;
    int next = before->all.end;
    bool between = nd_follows(scan, before->all.first, "between|between the") ||
                   nd_contains(scan, before->all.first, before->all.end, "between");
    if (!nd_take(scan, &next, ND_RANGE_WORDS) && !(between && nd_take(scan, &next, "and|&"))) return false;
    if (next < at) nd_take(scan, &next, "the|about|around");
    return next == at;
}

/* The bare numbers of "March 3 to 7" and "3-7 March". */
static bool read_range_day(const nd_scan *scan, int at, const nd_moment *before, nd_moment *piece) {
    int next = at;
    bool ordinal;
    nd_day day = {.day = nd_read_day_number(scan, &next, &ordinal)}, other;
    if (day.day < 1 || nd_follows(scan, at, "at")) return false;
    int end = next;
    bool listed = before && nd_follows(scan, at, "and|or|&") && at - before->all.end == 1;
    if ((listed || is_ranged(scan, before, at)) && before->day_words.end == before->all.end && !before->relative &&
        !nd_is_said(before->clock_words) && before->day.day > 0 &&
        (nd_digit_count(scan, before->all.end - 1) || nd_follows(scan, before->all.end, "st|nd|rd|th") || ordinal)) {
        if (nd_read_date(scan, &(int){at}, &other)) return false;
        nd_read_year(scan, &next, &day);
    } else if (!nd_take(scan, &end, ND_RANGE_WORDS "|and|&|or") ||
               nd_read_day_number(scan, &(int){end}, &ordinal) < 0 || nd_joins_digits(scan, end + 1, "/|-|.") ||
               !nd_read_date(scan, &end, &other) || other.vague) {
        return false;
    }
    piece->day = day;
    piece->all = piece->day_words = (nd_tokens){at, next};
    return true;
}

/* Whether a bare number, tokens [first, end), is a time of day. */
static bool is_hour(const nd_scan *scan, int first, int end, const nd_clock *clock, const nd_moment *before) {
    if (nd_is_pointed(scan, first, end)) return !clock->invalid || nd_follows(scan, first, "at|for|by|to|until");
    if (clock->invalid) return false;
    nd_moment next = {0};
    nd_day day;
    nd_clock other;
    int after = end;
    bool daypart = read_daypart(scan, end, NULL, &next);
    if (daypart && !nd_is_said(next.day_words)) return true;
    if (nd_take(scan, &after, nd_follows(scan, first, "between") ? "and" : ND_RANGE_WORDS) &&
        nd_read_clock(scan, &after, &other) &&
        (!other.bare || nd_is_pointed(scan, end, after) || nd_follows(scan, first, "from|between") ||
         (before && before->all.end == first)))
        return true;
    /* "Friday at 7" is a time whatever follows, unless that is an address. */
    if (before && before->all.end == first - 1 && nd_follows(scan, first, "at|@") && !nd_is_claimed(scan, first, end) &&
        !nd_contains(scan, end + 1, end + 3, "street|st|road|rd|avenue|ave|lane|drive|way|place|square|court"))
        return true;
    if (nd_token_at(scan, end).kind == ND_TOKEN_WORD && !daypart && !nd_starts(scan, end, AFTER_HOUR) &&
        !nd_read_day(scan, &(int){end}, &day))
        return false;
    if (nd_follows(scan, first, "at|@|by|around|at about|until|till|before|after")) return true;
    if (is_ranged(scan, before, first) && nd_is_said(before->clock_words)) return true;
    if (nd_is_claimed(scan, first, end)) return false;
    bool with_minutes = end > first + 1 && clock->seconds;
    if (nd_follows(scan, first, "for")) return with_minutes || nd_contains(scan, scan->clause_first, first, "alarm");
    return before && before->all.end == first;
}

static bool read_piece(const nd_scan *scan, int at, const nd_moment *before, nd_moment *piece) {
    int next = at;
    *piece = (nd_moment){0};
    /* The digits of "bay L8" belong to its name. */
    bool named =
        nd_digit_count(scan, at) && nd_token_at(scan, at).glued && nd_token_at(scan, at - 1).kind == ND_TOKEN_WORD;
    if (named && !nd_follows(scan, at, "T|at|on|by|to|from")) return false;
    if (read_daypart(scan, at, before, piece) || read_range_day(scan, at, before, piece)) return true;
    if (nd_read_day(scan, &next, &piece->day)) {
        piece->all = piece->day_words = (nd_tokens){at, next};
        return true;
    }
    piece->day = (nd_day){0};
    if (read_relative(scan, at, piece) || read_shifted_clock(scan, at, piece)) return true;
    if (!nd_read_clock(scan, &next, &piece->clock)) return false;
    piece->all = piece->clock_words = (nd_tokens){at, next};
    return !piece->clock.bare || is_hour(scan, at, next, &piece->clock, before);
}

static bool merge(const nd_scan *scan, nd_moment *moment, const nd_moment *piece) {
    int next = moment->all.end;
    while (next < piece->all.first &&
           nd_take(scan, &next, ",|at|@|on|of|the|by|around|about|from|between|for|starting|early|late|T|(|'s|’s")) {
    }
    bool day = nd_is_said(piece->day_words), clock = nd_is_said(piece->clock_words);
    if (next != piece->all.first || (clock && nd_is_said(moment->clock_words)) || (piece->daypart && moment->daypart) ||
        (day && nd_is_said(moment->day_words)))
        return false;
    if (day) moment->day = piece->day, moment->day_words = piece->day_words;
    if (clock) moment->clock = piece->clock, moment->clock_words = piece->clock_words;
    if (piece->daypart) moment->daypart = piece->daypart, moment->daypart_words = piece->daypart_words;
    moment->all.end = piece->all.end;
    return true;
}

/* "Friday in two weeks" names one day in two steps. */
static bool refine(const nd_scan *scan, nd_moment *moment, const nd_moment *piece) {
    const nd_day *day = &moment->day;
    bool weekday = day->weekday && !day->day && !day->nth && moment->day_words.end == piece->all.first;
    if (!weekday || !piece->relative ||
        !nd_follows(scan, piece->all.end, "weeks?|fortnight|weeks? time|weeks? ago|weeks? from now"))
        return false;
    int serial = nd_settle_day(&piece->day, 0, false);
    moment->day = nd_day_of(serial < 0 ? -1 : serial - nd_weekday(serial) + day->weekday);
    moment->all.end = moment->day_words.end = piece->all.end;
    return true;
}

void nd_find_moments(const nd_scan *scan, nd_moments *moments) {
    moments->count = 0;
    for (int at = 0; at < scan->count;) {
        nd_moment piece, *before = moments->count ? &moments->items[moments->count - 1] : NULL;
        if (!read_piece(scan, at, before, &piece)) {
            /* The digits after a point or colon start nothing. */
            for (at++; nd_digit_count(scan, at - 1) && nd_joins_digits(scan, at, ".|:");) at += 2;
            continue;
        }
        at = piece.all.end;
        if (before && (merge(scan, before, &piece) || refine(scan, before, &piece))) continue;
        piece.ends_range = is_ranged(scan, before, piece.all.first);
        if (moments->count == ND_MAX_MOMENTS) {
            if (moments->items[ND_MAX_MOMENTS / 2].all.end > scan->pointed) break;
            memmove(moments->items, moments->items + 1, (size_t)--moments->count * sizeof piece);
            moments->items[0].ends_range = false;
        }
        moments->items[moments->count++] = piece;
    }
}
