#include "base/moment.h"

#include <ctype.h>

// Takes `digits` digits, and then one of `endings` unless there are none.
static bool take(const char **text, int digits, int most, const char *endings, int *number) {
    for (*number = 0; digits > 0; digits--) {
        if (!isdigit((unsigned char)**text))
            return false;
        *number = *number * 10 + *(*text)++ - '0';
    }
    return *number <= most && (!*endings || (**text && strchr(endings, *(*text)++)));
}

// Years are counted from March, which puts a leap day last. timegm is not on every system.
static int64_t days_since_1970(int year, int month, int day) {
    enum { DAYS_BEFORE_1970 = 719468 };
    int64_t years = year - (month < 3), months = (month + 9) % 12;
    return years * 365 + years / 4 - years / 100 + years / 400 + (months * 153 + 2) / 5 + day - 1 -
           DAYS_BEFORE_1970;
}

static bool read_zone(const char *text, int *minutes_east) {
    int hours, minutes;
    *minutes_east = 0;
    if (*text != '+' && *text != '-')
        return str_eq_fold(text, "Z");
    int sign = *text++ == '-' ? -1 : 1;
    if (!take(&text, 2, 23, ":", &hours) || !take(&text, 2, 59, "", &minutes))
        return false;
    *minutes_east = sign * (hours * 60 + minutes);
    return !*text;
}

bool moment_parse(const char *text, int64_t *seconds) {
    int year, month, day, hour, minute, second, zone;
    if (!text || !take(&text, 4, 9999, "-", &year) || !take(&text, 2, 12, "-", &month) ||
        !take(&text, 2, 31, "Tt ", &day) || !take(&text, 2, 23, ":", &hour) ||
        !take(&text, 2, 59, ":", &minute) || !take(&text, 2, 60, "", &second) || !month || !day)
        return false;
    if (*text == '.')
        text += 1 + strspn(text + 1, "0123456789");
    if (!read_zone(text, &zone))
        return false;
    *seconds = ((days_since_1970(year, month, day) * 24 + hour) * 60 + minute - zone) * 60 + second;
    return true;
}
