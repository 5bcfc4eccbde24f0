#include "values/calendar.h"

static int month_length(int year, int month) {
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month == 2 ? 28 + leap : 30 + (month + month / 8) % 2;
}

bool nd_date_exists(int year, int month, int day) {
    return year >= 1 && year <= ND_MAX_YEAR && month >= 1 && month <= 12 && day >= 1 &&
           day <= month_length(year, month);
}

int nd_serial(int year, int month, int day) {
    int months = (year - 1) * 12 + month - 1, years = months / 12;
    if (months < 0) return -1;
    int serial = years * 365 + years / 4 - years / 100 + years / 400 + day - 1;
    for (int i = 1; i <= months % 12; i++) serial += month_length(years + 1, i);
    return serial;
}

nd_datetime nd_date_of(int serial) {
    if (serial < 0) return (nd_datetime){0};
    nd_datetime date = {.year = serial / 366 + 1, .month = 1};
    while (nd_serial(date.year + 1, 1, 1) <= serial) date.year++;
    date.day = serial - nd_serial(date.year, 1, 1) + 1;
    while (date.day > month_length(date.year, date.month)) date.day -= month_length(date.year, date.month++);
    return date;
}

int nd_weekday(int serial) {
    return (serial % 7 + 7) % 7 + 1;
}

int nd_add_months(int serial, int months) {
    if (!months || serial < 0) return serial;
    nd_datetime date = nd_date_of(serial);
    return ND_MIN(nd_serial(date.year, date.month + months, date.day),
                  nd_serial(date.year, date.month + months + 1, 0));
}

int nd_nth_weekday(int year, int month, int weekday, int nth) {
    int first = nth < 0 ? nd_serial(year, month + 1, 1) - 7 : nd_serial(year, month, 1) + 7 * (nth - 1);
    return first + (weekday - nd_weekday(first) + 7) % 7;
}

int nd_easter(int year) {
    /* The Sunday after the paschal full moon, which the epact places on or after 21 March. */
    int golden = year % 19 + 1, century = year / 100 + 1;
    int epact = ((11 * golden + 20 + (8 * century + 5) / 25 - 5 - (3 * century / 4 - 12)) % 30 + 30) % 30;
    if (epact == 24 || (epact == 25 && golden > 11)) epact++;
    int moon = nd_serial(year, 3, 44 - epact < 21 ? 74 - epact : 44 - epact);
    return moon + 7 - nd_weekday(moon) % 7;
}
