// What the layers below check/ may know of the checks: their data, and not how they are tried.
#pragma once

#include "model/cure.h"
#include "model/snapshot.h"

// Its words are the messages `check.ID.*`.
typedef struct {
    const char *id;
    Category category;
    const char *severity; // high, medium or low; NULL for a rule
    const char *paths;    // separated by '|', or NULL
    const char *subjects; // the usual paths or variables that its cures name, likewise
    const char *cost;     // of any cure for it: the message cure.cost.COST, or NULL
    const Cure *cures[CURE_DIALECT_COUNT]; // NULL where that sandbox has no setting for it
} CheckInfo;

typedef LIST(CheckInfo) Catalogue; // in the order of the categories

// Call once, at the start. Until then the catalogue is empty.
void catalogue_set(Catalogue (*make)(void));
Catalogue catalogue_checks(void);
Strings catalogue_ids(void);
const CheckInfo *catalogue_find(const char *id); // or NULL
