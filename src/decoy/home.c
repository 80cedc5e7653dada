#include "decoy/home.h"

const char *home_name(HomeKind kind) { return str_split(HOME_CHOICES, '|').items[kind]; }

HomeKind home_from_name(const char *name) {
    HomeKind kind = HOME_FAKE;
    while (kind != HOME_AUTO && !str_eq(home_name(kind), name))
        kind--;
    return kind;
}
