// The list of an agent's releases.
#pragma once

#include "model/release.h"
#include "report/page.h"

typedef struct {
    const char *target, *package, *folder;
    const ReleaseList *list;
    Releases shown;
    Strings cached;     // all that are, shown or not
    const char *oldest; // that can be measured; NULL if all can
} ReleasesReport;

extern const Format releases_formats[];
