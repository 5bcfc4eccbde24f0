#include "agent/reschedule.h"

enum { DATE_LENGTH = sizeof "2027-03-10" - 1, HOUR_LENGTH = 2 };

/* The first value of that kind in the words. */
static nd_value find(const nd_work *work, nd_str words, nd_want_kind kind) {
    nd_value value = {0};
    for (size_t at = 0; at < words.length && value.status == ND_VALUE_NONE; at++) {
        nd_pointer pointer = {.text = words, .offset = at, .clause = {0, words.length}};
        if (!at || nd_is_space(words.data[at - 1]))
            value = nd_value_read(&(nd_want){.kind = kind}, &work->setting, &pointer);
    }
    return value;
}

static int hour_of(const char *clock) {
    return (clock[0] - '0') * 10 + clock[1] - '0';
}

static int distance(const char *a, const char *b) {
    int hours = hour_of(a) - hour_of(b);
    return ND_MAX(hours, -hours);
}

static nd_value time_with(nd_work *work, nd_str words, const char *half) {
    nd_buffer text = {0};
    nd_buffer_add(&text, words);
    nd_buffer_text(&text, half);
    nd_value value = nd_working(work, !text.failed) ? find(work, nd_buffer_str(&text), ND_WANT_TIME) : (nd_value){0};
    nd_buffer_free(&text);
    return value;
}

/* Where the words allow either half of the day, takes the hour that is nearer to the earlier one. */
static void keep_half_of_day(nd_work *work, nd_str words, const char *was, char *clock) {
    nd_value morning = time_with(work, words, " am"), evening = time_with(work, words, " pm");
    if (morning.status != ND_VALUE_OK || evening.status != ND_VALUE_OK || distance(morning.text, evening.text) != 12)
        return;
    memcpy(clock, distance(morning.text, was) < distance(evening.text, was) ? morning.text : evening.text, HOUR_LENGTH);
}

void nd_reschedule(nd_work *work, const nd_want *want, const nd_filler *old, nd_filler *filler) {
    size_t clock = want->kind == ND_WANT_DATETIME ? DATE_LENGTH + 1 : 0;
    if (!clock && want->kind != ND_WANT_TIME) return;
    nd_value old_day = clock && !old->value ? find(work, old->words, ND_WANT_DATE) : (nd_value){0};
    nd_str was = old->value ? old->value->text : nd_str_of(old_day.status == ND_VALUE_OK ? old_day.text : "");
    bool had_time = was.length >= clock + HOUR_LENGTH;
    nd_value day = clock ? find(work, filler->words, ND_WANT_DATE) : (nd_value){0};
    nd_value time = find(work, filler->words, ND_WANT_TIME);
    bool new_day = had_time && day.status == ND_VALUE_OK && time.status == ND_VALUE_NONE && !filler->value;
    if (!new_day && !(filler->value && time.status == ND_VALUE_OK)) return;

    nd_json *value = nd_json_string(work->kept, new_day ? was : filler->value->text);
    if (!value || value->text.length < clock + HOUR_LENGTH) return;
    char *text = (char *)value->text.data;
    if (new_day) memcpy(text, day.text, DATE_LENGTH);
    if (clock && day.status == ND_VALUE_NONE && was.length >= DATE_LENGTH) memcpy(text, was.data, DATE_LENGTH);
    if (had_time && !new_day) keep_half_of_day(work, filler->words, was.data + clock, text + clock);
    filler->value = value;
}
