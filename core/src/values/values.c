#include "values/values.h"

#include "values/moment.h"
#include "values/quantity.h"

void nd_setting_locale(nd_setting *setting, nd_str locale) {
    static const char comma_languages[] = "af|az|be|bg|bs|ca|cs|da|de|el|es|et|eu|fi|fr|gl|hr|hu|hy|id|is|it|ka|kk|lt|"
                                          "lv|mk|nb|nl|nn|no|pl|pt|ro|ru|sk|sl|sq|sr|sv|tr|uk|uz|vi";
    nd_scan tag;
    nd_scan_text(&tag, locale);
    int region = nd_token_text(&tag, 2).length == 4 ? 4 : 2; /* A script may come between: zh-Hant-TW. */
    bool has_region = nd_starts(&tag, region - 1, "-|_");
    bool point_region = has_region && nd_starts(&tag, region, "ch|li|mx|us|pr|do|gt|hn|ni|pa|pe|sv");
    setting->decimal_comma = nd_starts(&tag, 0, comma_languages) && !point_region;
    bool month_first =
        !tag.count || nd_starts(&tag, 0, "zh|ja|ko|hu|lt|c|posix") ||
        (has_region ? nd_starts(&tag, region, "us|ph") || nd_starts(&tag, 0, "en-ca|en_ca") : nd_starts(&tag, 0, "en"));
    setting->day_first = !month_first;
}

bool nd_parse_date_fact(nd_str text, nd_datetime *now) {
    nd_scan scan;
    nd_scan_text(&scan, nd_str_trim(text));
    nd_datetime date = {nd_digits_value(&scan, 0), nd_digits_value(&scan, 2), nd_digits_value(&scan, 4), 0, 0, 0};
    if (nd_digit_count(&scan, 0) != 4 || !nd_joins_digits(&scan, 1, "-") || !nd_joins_digits(&scan, 3, "-") ||
        !nd_date_exists(date.year, date.month, date.day))
        return false;
    int at = 5;
    while (at < scan.count && !nd_digit_count(&scan, at)) at++;
    if (at < scan.count) {
        nd_clock clock;
        if (!nd_read_clock(&scan, &at, &clock) || clock.invalid || clock.bare || clock.hour > 23 || clock.seconds < 0)
            return false;
        date.hour = clock.hour, date.minute = clock.seconds / 60, date.second = clock.seconds % 60;
    }
    *now = date;
    return true;
}

nd_value nd_value_read(const nd_want *want, const nd_setting *setting, const nd_pointer *pointer) {
    if (want->kind == ND_WANT_TEXT || pointer->offset >= pointer->text.length) return (nd_value){0};
    nd_scan scan;
    scan.want = want, scan.setting = setting;
    nd_scan_around(&scan, pointer);
    bool calendar = want->kind == ND_WANT_DATE || want->kind == ND_WANT_TIME || want->kind == ND_WANT_DATETIME;
    nd_value value = calendar || want->part ? nd_read_moment(&scan) : (nd_value){0};
    if (!calendar && value.status == ND_VALUE_NONE) value = nd_read_amount(&scan);
    if (value.status != ND_VALUE_OK) value.text[0] = '\0';
    return value;
}
