/* Settles what a moment leaves open (its year, its day, am or pm) from the rest of its clause and from the present. */
#include <stdio.h>

#include "values/moment.h"

enum { HOUR = 3600, HALF_DAY = 12 * HOUR, MONTH_DAYS = 31, QUARTER_DAYS = 92 };

typedef struct {
    const nd_scan *scan;
    nd_moments moments;
    bool past;   /* The clause is about what has happened. */
    bool moving; /* "From Friday to Monday" moves something, and is no range. */
} context;

typedef enum { DAY, CLOCK, DAYPART } feature;

/* "Who called", "I ordered". */
static bool is_past_verb(const nd_scan *scan, int at) {
    nd_str word = nd_token_text(scan, at);
    return word.length > 4 && !memcmp(word.data + word.length - 2, "ed", 2) && word.data[word.length - 3] != 'e' &&
           nd_follows(scan, at, "i|we|he|she|they|who") &&
           !nd_starts(scan, at, "wanted|wondered|hoped|needed|decided|promised|agreed|planned|invited|moved|changed");
}

static bool starts_sentence(const nd_scan *scan, int at) {
    if (nd_follows(scan, at, "\n")) return true;
    bool stopped =
        nd_follows(scan, at, "!|?") || (nd_follows(scan, at, ".") && nd_token_text(scan, at - 2).length > 1 &&
                                        !nd_starts(scan, at - 2, "dr|mr|mrs|ms|prof|st|mt"));
    return stopped && !nd_token_at(scan, at).glued && nd_token_at(scan, at).kind == ND_TOKEN_WORD &&
           nd_is_upper(nd_token_text(scan, at).data[0]);
}

/* The part of the clause that is the pointer's sentence. */
static nd_tokens own_sentence(const nd_scan *scan) {
    nd_tokens own = {scan->pointed, scan->pointed + 1};
    while (own.first > scan->clause_first && !starts_sentence(scan, own.first)) own.first--;
    while (own.end < scan->clause_end && !starts_sentence(scan, own.end)) own.end++;
    return own;
}

/* The "History" of "the Natural History Museum". */
static bool is_in_name(const nd_scan *scan, int at) {
    nd_str word = nd_token_text(scan, at);
    return word.length > 1 && nd_is_upper(word.data[0]) && nd_is_lower(word.data[1]) &&
           nd_token_at(scan, at - 1).kind == ND_TOKEN_WORD;
}

static bool is_about_past(const nd_scan *scan, nd_tokens words) {
    static const char cues[] =
        "since|ago|last|yesterday|was|were|did|didn|spent|paid|bought|happened|born|went|ate|drank|slept|ran|walked|"
        "took|received|earned|sold|missed|history|transactions|statements?|so far|came|usage|totals|"
        "footage|logs|logged|recorded|recordings|spending|historical|wrote|older than|newer than;"
        "was wondering|was hoping|was thinking|were thinking|were hoping|last name|last days?|last minute|last train|"
        "last bus|last flight|last one|last for|to last|will last|should last";
    if (scan->want->tense == ND_PAST) return true;
    if (nd_contains(scan, words.first, words.end,
                    "remind|reminder|scheduled?|reschedule|postpone|book|booked|reserved?|will|upcoming"))
        return false;
    for (int at = words.first; at < words.end; at++) {
        int end = at;
        /* What follows the date's own phrase is a reason: "cancel Tuesday, I paid already". */
        if (at > scan->pointed && nd_starts(scan, at, ",|because") && !nd_digit_count(scan, at + 1)) break;
        if (is_past_verb(scan, at)) return true;
        if (is_in_name(scan, at) && !nd_starts(scan, at, "last")) continue;
        /* "The last Friday of May" is not in the past. */
        if (nd_lookup(scan, &end, cues) == 0 && !(nd_starts(scan, at, "last") && nd_starts(scan, at + 2, "of|in")))
            return true;
    }
    return false;
}

static bool has(const nd_moment *moment, feature what) {
    if (what == DAYPART) return moment->daypart;
    return what == DAY ? nd_is_said(moment->day_words) && !moment->day.vague : nd_is_said(moment->clock_words);
}

static bool in_clause(const context *c, const nd_moment *moment) {
    return moment->all.end > c->scan->clause_first && moment->all.first < c->scan->clause_end;
}

/* The other end of a range, or null. */
static const nd_moment *range_start(const nd_moment *moment) {
    return moment->ends_range ? moment - 1 : NULL;
}

static const nd_moment *range_end(const context *c, const nd_moment *moment) {
    return moment + 1 < c->moments.items + c->moments.count && moment[1].ends_range ? moment + 1 : NULL;
}

/* The moment itself if it has the feature, else the other end of its range, else the nearest in the clause. */
static const nd_moment *nearest_with(const context *c, const nd_moment *moment, feature what) {
    const nd_moment *start = range_start(moment), *end = range_end(c, moment), *nearest = NULL;
    if (has(moment, what)) return moment;
    if (start && has(start, what)) return start;
    if (end && has(end, what)) return end;
    int least = 0;
    for (const nd_moment *other = c->moments.items; other < c->moments.items + c->moments.count; other++) {
        if (!has(other, what) || !in_clause(c, other) || (other->relative && has(other, CLOCK))) continue;
        /* A part of the day that has its own hour says nothing of another. */
        if (what == DAYPART && has(other, CLOCK) && other > moment) continue;
        int distance = other < moment ? moment->all.first - other->all.end : other->all.first - moment->all.end;
        /* In "Monday at 9 or 10, and Tuesday at 3", the 10 is on Monday. */
        if (other > moment && what == DAY && has(other, CLOCK)) distance += 2 * ND_REACH;
        if (!nearest || distance < least) nearest = other, least = distance;
    }
    return nearest;
}

/* ---- Days ---- */

/* Words that bring in the last day of a journey or a stay, and those that may bring in either its first or its last. */
#define CLOSING_WORDS "returns?|returning|back|home|checkout|ends?|ending|finish|finishes|until|till|through"
#define PARTING_WORDS "out|leave|leaving|depart|departing|drop|dropping|arrive|arriving|collect it|pick it"

/* The moment before or after, where the two are a journey's or a stay's ends, or items of a list. */
static const nd_moment *linked_day(const context *c, const nd_moment *moment, int step) {
    static const char links[] = CLOSING_WORDS "|" PARTING_WORDS "|to|and|or";
    const nd_moment *other = moment + step;
    while (other >= c->moments.items && other < c->moments.items + c->moments.count) {
        if (has(other, DAY)) {
            const nd_moment *first = step < 0 ? other : moment, *second = step < 0 ? moment : other;
            bool linked = second->ends_range ||
                          (in_clause(c, other) && nd_contains(c->scan, first->all.end, second->all.first, links));
            return linked ? other : NULL;
        }
        if (other == c->moments.items && step < 0) break;
        other += step;
    }
    return NULL;
}

/* A day within the week or month that the clause has just named: "in April, on the 20th". */
static nd_day narrow_day(const context *c, const nd_moment *moment) {
    nd_day day = moment->day;
    if (moment == c->moments.items || c->moving || day.year || day.month || day.direction || day.inclusive) return day;
    const nd_moment *frame = moment - 1;
    if (!frame->day.vague || !in_clause(c, frame) || nd_is_claimed(c->scan, frame->all.first, frame->all.end))
        return day;
    if (frame->day.day && !day.day)
        return nd_day_of(nd_settle_day(&frame->day, 0, false) + day.weekday - ND_MONDAY + day.later_days);
    /* Without its "in", "may" is a verb. */
    if (day.day && !frame->day.day && frame->day.month &&
        (frame->day.year || nd_follows(c->scan, frame->all.first, "in|for")))
        day.year = frame->day.year, day.month = frame->day.month;
    return day;
}

/* Whether a date without a year is the one that has just gone by, though nothing speaks of the past. */
static bool has_just_passed(const context *c, const nd_day *day, const nd_moment *later) {
    nd_tense tense = c->scan->want->tense;
    int today = nd_today(c->scan), last = nd_settle_day(day, today, true);
    if (!day->month || tense == ND_BOOKED) return false;
    if (tense == ND_LATELY) return today - last <= QUARTER_DAYS;
    /* A range that is under way. */
    return later && later->ends_range && !c->moving && today - last <= MONTH_DAYS &&
           nd_settle_day(&later->day, last, false) >= today;
}

/* A day on its own, or with the month and year that a later day in the clause gives it. */
static int settle_first_day(const context *c, const nd_moment *moment) {
    const nd_moment *later = linked_day(c, moment, 1);
    nd_day day = narrow_day(c, moment);
    int today = nd_today(c->scan);
    if (later && !day.year && day.day && !later->relative) {
        nd_day other = later->day;
        if (!other.month) other.month = day.month;
        nd_tokens words = later->day_words;
        bool says_year = other.year && (nd_contains(c->scan, words.first, words.end, "year") ||
                                        nd_digit_count(c->scan, words.end - 1));
        bool gives = other.month && (!day.month || says_year);
        int anchor = nd_settle_day(&other, today, c->past);
        if (gives && anchor >= 0 && !c->moving) return nd_settle_day(&day, anchor, true);
        if (gives && anchor >= 0) day.year = nd_date_of(anchor).year, day.month = day.month ? day.month : other.month;
    }
    return nd_settle_day(&day, today, c->past || has_just_passed(c, &day, later));
}

static int settle_day(const context *c, const nd_moment *moment) {
    const nd_moment *earlier = linked_day(c, moment, -1);
    nd_day day = moment->day;
    if (!earlier || ((day.year || earlier->relative) && day.month) || day.direction) return settle_first_day(c, moment);
    if (!day.month) day.month = day.year ? earlier->day.month : 0;
    int anchor = settle_first_day(c, earlier);
    if (anchor < 0 || (day.year && !day.month)) return settle_first_day(c, moment);
    const nd_scan *scan = c->scan;
    int today = nd_today(scan), from_token = earlier->all.end, first = moment->all.first;
    bool closes =
        moment->ends_range || nd_follows(scan, first, "to") || nd_contains(scan, from_token, first, CLOSING_WORDS);
    bool parts = nd_contains(scan, from_token, first, PARTING_WORDS);
    if (!c->moving && !closes && parts) {
        /* The end may be said first: "back on Sunday, leaving on Friday". */
        int before = nd_settle_day(&day, anchor, true);
        bool reversed = nd_contains(scan, earlier->all.first - 3, earlier->all.first, CLOSING_WORDS) ||
                        (day.month && anchor - before <= QUARTER_DAYS);
        if (reversed && before >= 0 && (before >= today || anchor < today)) return before;
    }
    /* Only an end must come after its start: the items of a list, and a day moved to, may come before. */
    if (!c->moving && (closes || parts)) return nd_settle_day(&day, anchor, false);
    if (!day.day || (day.month && !earlier->day.year)) return settle_first_day(c, moment);
    nd_datetime from = nd_date_of(anchor);
    int serial = nd_settle_day(&day, nd_serial(from.year, day.month ? 1 : from.month, 1), false);
    bool gone = !c->past && serial < today && anchor >= today;
    return gone ? nd_settle_day(&day, anchor, false) : serial;
}

/* ---- Clock times, as seconds from the start of their day. The small hours of a night lie beyond its end. ---- */

static int seconds_now(const nd_scan *scan) {
    return scan->setting->now.hour * HOUR + scan->setting->now.minute * 60 + scan->setting->now.second;
}

static int in_daypart(const nd_clock *clock, nd_daypart part) {
    int hour = clock->hour;
    if (!clock->settled) {
        bool late = part >= ND_EVENING && hour == 12;
        hour = late ? 0 : hour % 12 + (part == ND_MORNING || (part == ND_NIGHT && hour < 5) ? 0 : 12);
    }
    return (hour + (part >= ND_EVENING && hour < 5 ? 24 : 0)) * HOUR + clock->seconds;
}

static bool is_stated(const nd_moment *moment) {
    return moment->clock.settled || moment->daypart;
}

/* The hour that a person would mean, with nothing but the subject of the clause to go by. */
static int guess_time(const context *c, const nd_moment *moment) {
    const nd_scan *scan = c->scan;
    const nd_clock *clock = &moment->clock;
    const nd_moment *part = nearest_with(c, moment, DAYPART), *dated = nearest_with(c, moment, DAY);
    nd_subject subject = scan->want->subject;
    if (subject == ND_RETIRING) return in_daypart(clock, ND_NIGHT) % ND_DAY_SECONDS;
    if (part) return in_daypart(clock, part->daypart);
    int morning = clock->hour % 12 * HOUR + clock->seconds, evening = morning + HALF_DAY;
    if (clock->hour == 12) return evening;
    bool rising = (subject == ND_RISING ||
                   nd_clause_has(scan, "wake|waking|woke|wakeup|rouse|get up|got up|be up|get me up|out of bed")) &&
                  !nd_clause_has(scan, "nap");
    if (!rising && nd_clause_has(scan, "dinner|supper|drinks|bed|bedtime|party|movie|film|concert|sunset|nap"))
        return evening;
    if (rising || nd_clause_has(scan, "breakfast|sunrise|dawn")) return morning;
    bool today = dated ? settle_day(c, dated) == nd_today(scan) : scan->want->kind == ND_WANT_DATETIME;
    bool passed = today && !c->past && morning <= seconds_now(scan) && (dated || evening > seconds_now(scan));
    if (subject == ND_ALARM || nd_clause_has(scan, "alarms?")) return passed && dated ? evening : morning;
    if (nd_clause_has(scan, "table|restaurant") && clock->hour < 10) return evening;
    return clock->hour <= 6 || passed ? evening : morning;
}

/* The first time after `anchor`, or the last before it, that a twelve-hour clock shows this. */
static int nearest_time(const nd_clock *clock, int anchor, int step) {
    int gap = ((clock->hour * HOUR + clock->seconds - anchor) * step % HALF_DAY + HALF_DAY) % HALF_DAY;
    return (anchor + step * (gap ? gap : HALF_DAY) + ND_DAY_SECONDS) % ND_DAY_SECONDS;
}

static int settle_first_time(const context *c, const nd_moment *moment) {
    const nd_moment *end = range_end(c, moment);
    if (is_stated(moment)) return in_daypart(&moment->clock, moment->daypart);
    /* The end may be said first: "until 6, starting at 10pm". */
    const nd_moment *start = moment + 1;
    if (start < c->moments.items + c->moments.count && has(start, CLOCK) && is_stated(start) &&
        nd_follows(c->scan, moment->all.first, "until|till") &&
        nd_contains(c->scan, moment->all.end, start->all.first, "from|starting|beginning"))
        return nearest_time(&moment->clock, in_daypart(&start->clock, start->daypart), 1);
    bool shares = end && has(end, CLOCK) && is_stated(end) && !c->moving && !(has(end, DAY) && has(moment, DAY));
    return shares ? nearest_time(&moment->clock, in_daypart(&end->clock, end->daypart), -1) : guess_time(c, moment);
}

static int settle_time(const context *c, const nd_moment *moment) {
    const nd_moment *start = range_start(moment);
    if (!start || !has(start, CLOCK) || is_stated(moment) || (has(start, DAY) && has(moment, DAY)))
        return settle_first_time(c, moment);
    int anchor = settle_first_time(c, start);
    return nearest_time(&moment->clock, c->moving ? anchor - HALF_DAY / 2 + ND_DAY_SECONDS : anchor, 1);
}

/* Seconds from the start of the calendar; negative if the day does not exist. */
static int64_t settle_instant(const context *c, const nd_moment *moment, const nd_moment *timed) {
    const nd_moment *dated = nearest_with(c, moment, DAY);
    int time = settle_time(c, timed), today = nd_today(c->scan);
    if (!dated) {
        time = (time + ND_DAY_SECONDS) % ND_DAY_SECONDS;
        int now = seconds_now(c->scan);
        return (int64_t)(today + (c->past ? -(time > now) : time < now)) * ND_DAY_SECONDS + time;
    }
    int day = settle_day(c, dated);
    /* Said in the small hours, "tonight at 3" has not far to go. */
    if (day == today && time >= ND_DAY_SECONDS && timed->daypart && time - ND_DAY_SECONDS > seconds_now(c->scan)) day--;
    return day < 0 ? -1 : (int64_t)day * ND_DAY_SECONDS + time;
}

/* The end of a range of hours is within a day of its start. */
static int64_t settle_datetime(const context *c, const nd_moment *moment, const nd_moment *timed) {
    const nd_moment *start = range_start(moment);
    int64_t instant = settle_instant(c, moment, timed);
    if (!start || !has(start, CLOCK) || timed != moment || c->moving || (has(start, DAY) && has(moment, DAY)))
        return instant;
    int64_t from = settle_instant(c, start, start);
    if (from < 0 || instant < 0 || (start->relative && has(moment, DAY))) return instant;
    return from + ((instant - from - 1) % ND_DAY_SECONDS + ND_DAY_SECONDS) % ND_DAY_SECONDS + 1;
}

/* ---- Values ---- */

/* Extends some words over the part of the day beside them, and over a leading "at" or "on" for the pointer's sake. */
static bool find_words(const nd_scan *scan, const nd_moment *moment, nd_tokens own, nd_tokens *words) {
    nd_tokens part = moment->daypart_words;
    *words = own;
    if (nd_is_said(part) && (part.first == own.end || part.end == own.first))
        *words = (nd_tokens){ND_MIN(own.first, part.first), ND_MAX(own.end, part.end)};
    int lead = nd_follows(scan, words->first, "at|on|by|@");
    return nd_is_said(own) && nd_is_pointed(scan, words->first - lead, words->end);
}

static void print_time(const nd_scan *scan, int seconds, char *text) {
    unsigned time = (unsigned)(seconds + ND_DAY_SECONDS) % ND_DAY_SECONDS;
    snprintf(text, sizeof "00:00:00", "%02u:%02u:%02u", time / HOUR, time / 60 % 60, time % 60);
    if (scan->want->short_time) text[sizeof "00:00" - 1] = '\0';
}

static bool print_date(int serial, char *text) {
    nd_datetime date = nd_date_of(serial);
    if (!nd_date_exists(date.year, date.month, date.day)) return false;
    snprintf(text, sizeof "0000-00-00", "%04u-%02u-%02u", (unsigned)date.year % 10000, (unsigned)date.month % 100,
             (unsigned)date.day % 100);
    return true;
}

/* A whole week or month is no one day, and nor is "Friday the 13th" when the 13th is a Saturday. */
static nd_value_status day_status(const context *c, const nd_moment *moment) {
    const nd_day *day = &moment->day;
    bool clashes = day->weekday && day->day && !day->month && nd_weekday(settle_day(c, moment)) != day->weekday;
    return day->vague || clashes ? ND_VALUE_AMBIGUOUS : ND_VALUE_OK;
}

static nd_value date_value(const context *c, const nd_moment *moment, nd_tokens words) {
    nd_value value = nd_value_at(c->scan, words.first, words.end, day_status(c, moment));
    if (value.status == ND_VALUE_OK && !print_date(settle_day(c, moment), value.text)) value.status = ND_VALUE_INVALID;
    return value;
}

static nd_value time_value(const context *c, const nd_moment *moment, nd_tokens words) {
    nd_value value =
        nd_value_at(c->scan, words.first, words.end, moment->clock.invalid ? ND_VALUE_INVALID : ND_VALUE_OK);
    if (value.status == ND_VALUE_OK) print_time(c->scan, settle_time(c, moment), value.text);
    return value;
}

static nd_value datetime_value(const context *c, const nd_moment *moment) {
    const nd_scan *scan = c->scan;
    const nd_moment *timed = nearest_with(c, moment, CLOCK);
    if (!timed || (!nd_is_said(moment->day_words) && timed != moment)) return (nd_value){0};
    nd_value value = nd_value_at(scan, moment->all.first, moment->all.end, day_status(c, moment));
    if (value.status != ND_VALUE_OK) return value;
    int64_t instant = timed->clock.invalid ? -1 : settle_datetime(c, moment, timed);
    if (instant < 0 || !print_date((int)(instant / ND_DAY_SECONDS), value.text)) {
        value.status = ND_VALUE_INVALID;
        return value;
    }
    char *text = value.text + strlen(value.text);
    *text++ = scan->want->spaced ? ' ' : 'T';
    print_time(scan, (int)(instant % ND_DAY_SECONDS), text);
    /* A timestamp that states its offset keeps it: without, it would be another instant. */
    for (size_t at = timed->clock.zone.start; at < timed->clock.zone.end && !scan->want->short_time; at++) {
        nd_str token = nd_token_text(scan, (int)at);
        memcpy(text + strlen(text), token.data, token.length);
    }
    return value;
}

static nd_value integer_value(const nd_scan *scan, nd_tokens words, int integer) {
    nd_value value = nd_value_at(scan, words.first, words.end, integer < 0 ? ND_VALUE_INVALID : ND_VALUE_OK);
    if (value.status == ND_VALUE_OK) snprintf(value.text, sizeof value.text, "%d", integer);
    return value;
}

static nd_value date_part(const context *c, const nd_moment *moment, nd_tokens words) {
    const nd_day *day = &moment->day;
    nd_part part = c->scan->want->part;
    if (day->vague && (part == ND_PART_DAY || (part == ND_PART_MONTH && !day->month))) return (nd_value){0};
    if (!day->year && !day->month && !day->weekday && part != ND_PART_DAY && !nd_starts(c->scan, words.first, "the"))
        return (nd_value){0}; /* "The 3rd month". */
    int serial = settle_day(c, moment);
    nd_datetime date = nd_date_of(serial);
    int integer = part == ND_PART_YEAR ? date.year : part == ND_PART_MONTH ? date.month : date.day;
    return integer_value(c->scan, words, serial < 0 ? -1 : integer);
}

static nd_value clock_part(const context *c, const nd_moment *moment, nd_tokens words) {
    const nd_scan *scan = c->scan;
    const nd_want *want = scan->want;
    bool shared = nd_is_claimed(scan, words.first, words.end), cued = nd_follows(scan, words.first, "at");
    bool plain = (!moment->clock.bare && is_stated(moment) && !nd_digit_count(scan, words.end - 1)) || moment->daypart;
    if (moment->relative
            ? want->plural || !shared
            : want->plural && !plain && !(shared && cued) && !(shared && nd_clause_has(scan, "alarm|wake")))
        return (nd_value){0};
    if (want->part == ND_PART_MINUTE && moment->clock.bare && words.end == words.first + 1 && !shared &&
        nd_digit_count(scan, words.first) < 3)
        return (nd_value){0};
    /* Minutes that come before the colon are followed by seconds. */
    if (want->part == ND_PART_MINUTE && scan->pointed == words.first && nd_joins_digits(scan, words.first + 1, ":") &&
        (want->plural || (want->maximum > 59 && !cued && !plain)) && nd_is_claimed(scan, words.first + 1, words.end))
        return (nd_value){0};
    int time = (settle_time(c, moment) + ND_DAY_SECONDS) % ND_DAY_SECONDS, hour = time / HOUR;
    if (want->maximum == 12) hour = (hour + 11) % 12 + 1;
    return integer_value(scan, words, moment->clock.invalid ? -1 : want->part == ND_PART_HOUR ? hour : time / 60 % 60);
}

static bool is_recent(const nd_scan *scan, const nd_day *day) {
    int today = nd_today(scan);
    return day->month && today - nd_settle_day(day, today, true) < nd_settle_day(day, today, false) - today;
}

nd_value nd_read_moment(const nd_scan *scan) {
    context c = {.scan = scan};
    nd_find_moments(scan, &c.moments);
    if (!c.moments.count) return (nd_value){0};
    c.past = is_about_past(scan, own_sentence(scan));
    c.moving = nd_clause_has(
        scan,
        "move|moved|reschedule|change|shift|push|postpone|switch my|forward to|bring forward|rebook|slips|slipped");

    const nd_want *want = scan->want;
    bool of_day = want->kind == ND_WANT_DATE || (want->part && want->part <= ND_PART_DAY);
    for (const nd_moment *moment = c.moments.items; moment < c.moments.items + c.moments.count; moment++) {
        nd_tokens words, own = of_day ? moment->day_words : moment->clock_words;
        if (want->kind == ND_WANT_DATETIME) own = moment->all;
        if (!find_words(scan, moment, own, &words)) continue;
        /* The past tense only tips a date that has lately gone by, if it is another sentence's or the date is due. */
        if (want->tense >= ND_DUE && moment->day.month) c.past = false;
        c.past |=
            is_recent(scan, &moment->day) && is_about_past(scan, (nd_tokens){scan->clause_first, scan->clause_end});
        switch (want->kind) {
        case ND_WANT_DATE: return date_value(&c, moment, words);
        case ND_WANT_TIME: return time_value(&c, moment, words);
        case ND_WANT_DATETIME: return datetime_value(&c, moment);
        default: return of_day ? date_part(&c, moment, words) : clock_part(&c, moment, words);
        }
    }
    return (nd_value){0};
}
