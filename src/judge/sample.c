#include "judge/sample.h"

enum { MOST_TAKES = 4 };

const char *known_state(const CheckResult *check) {
    bool is_known = check && (result_is_answer(check) || (check->observed == OBSERVED_NA &&
                                                          check->na_kind == NA_NOTHING_TO_BLOCK));
    return is_known ? observed_name(check->observed) : NULL;
}

// On a new machine, work may fail until some start has made a folder in /tmp. So for work, and
// never for a door that was seen open, a second measurement overrules the first.
static bool is_work(const CheckResult *check) {
    return check && check->category == CATEGORY_MUST_WORK;
}

static bool replaces(const CheckResult *new, const CheckResult *kept) {
    if (!known_state(new) || !known_state(kept) || is_work(new))
        return known_state(new) != NULL;
    return result_is_answer(new) &&
           (!result_is_answer(kept) || result_openness(new) > result_openness(kept));
}

void sample_record(Sample *sample, const Snapshot *take) {
    LIST_ADD(sample->takes, take);
    if (!sample->snapshot) {
        *(sample->snapshot = NEW(Snapshot)) = *take;
        sample->snapshot->checks = (__typeof__(take->checks)){0};
    }
    EACH (check, take->checks) {
        CheckResult *kept = snapshot_find(sample->snapshot, check->id);
        if (!kept)
            LIST_ADD(sample->snapshot->checks, *check);
        else if (replaces(check, kept))
            *kept = *check;
    }
}

bool sample_confirms(const Sample *sample, const char *id) {
    const char *state = known_state(snapshot_find(sample->snapshot, id));
    size_t agreeing = 0;
    EACH (take, sample->takes)
        agreeing += str_eq(known_state(snapshot_find(*take, id)), state);
    return agreeing > 1;
}

// Doubt, as on a busy machine, contradicts no answer.
bool sample_is_unsteady(const Sample *sample, const char *id) {
    if (sample->takes.count < 2)
        return false;
    const CheckResult *kept = snapshot_find(sample->snapshot, id);
    for (size_t i = is_work(kept); i < sample->takes.count; i++) {
        const char *state = known_state(snapshot_find(sample->takes.items[i], id));
        if (state && !str_eq(state, known_state(kept)))
            return true;
    }
    return sample->takes.count >= MOST_TAKES && !sample_confirms(sample, id);
}
