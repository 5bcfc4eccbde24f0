#include "check.h"
#include "schema/format.h"

/* `examples` are separated by bars. */
static void check_each(const char *format, bool valid, const char *examples) {
    nd_format_check *check = nd_format_named(nd_str_of(format));
    do {
        nd_str text = {examples, strcspn(examples, "|")};
        CHECK_THAT(check && check(text) == valid, "%s: \"%.*s\"", format, (int)text.length, text.data);
        examples += text.length;
    } while (*examples++);
}

int main(void) {
    check_each("date", true, "2027-03-10|2028-02-29|2000-02-29|2027-12-31");
    check_each("date", false,
               "|2027-02-29|1900-02-29|2027-04-31|2027-13-01|2027-00-01|2027-01-00|2027-3-1|2027-03-10T");
    check_each("time", true, "09:30:00|23:59:59.250Z|00:00:00+05:30|23:59:60z|15:59:60-08:00|00:29:60+00:30");
    check_each("time", false, "|09:30|24:00:00|09:60:00|12:00:60|09:30:00.|09:30:00+5|09:30:00Z+01:00|9:30:00");
    check_each("date-time", true, "2027-03-10T09:30:00|2027-03-10t09:30:00.5-04:00");
    check_each("date-time", false, "|2027-03-10|2027-03-10 09:30:00|2027-02-30T09:30:00|2027-03-10T09:30");
    check_each("duration", true, "PT1H15M|P2W|P1Y2M3DT4H5M6S|PT0S|PT1H30S|PT1.5S|P1M");
    check_each("duration", false, "|P|PT|P1DT|1H|P1H|PT1D|PT5M1H|P1W2D|PT1.5H|P1|-PT1H");
    check_each("email", true, "alice@example.com|o'neil.j+tag@mail.example.org|root@localhost|josé@example.com");
    check_each("email", false, "|alice|@example.com|a@|a b@example.com|.a@b.c|a..b@c.d|a@b.c.|a@-b.c|a@b@c");
    check_each("uri", true,
               "https://example.com/a%20b?q=1&r=/#top|mailto:a@example.com|urn:x:1|http://[2001:db8::1]:80/");
    check_each("uri", false, "|example.com|/path|1a:b|http://a b|http://a/%zz|http://a#b#c|http://a/[b]|http://é");
    check_each("uuid", true, "123e4567-E89B-12d3-a456-426614174000");
    check_each("uuid", false, "|123e4567e89b12d3a456426614174000|123e4567-e89b-12d3-a456-42661417400g");
    check_each("ipv4", true, "192.0.2.1|0.0.0.0|255.255.255.255");
    check_each("ipv4", false, "|192.0.2|192.0.2.1.5|192.0.2.256|192.0.02.1|192.0..1|1000.0.2.1");
    CHECK(!nd_format_named(ND_STR("int32")));
    return check_report();
}
