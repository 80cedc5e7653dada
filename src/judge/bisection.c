#include "judge/bisection.h"

// What one release says of one check.
typedef struct {
    Sample *sample;
    const CheckResult *check; // or NULL
} Sighting;
typedef LIST(Sighting) Sightings;

static void add_gap(Gaps *gaps, const char *id, Sample *sample) {
    if (!gaps->count || !str_eq(LIST_LAST(*gaps)->id, id))
        LIST_ADD(*gaps, (Gap){id});
    LIST_ADD(LIST_LAST(*gaps)->samples, sample);
}

Strings gap_versions(const Gap *gap) {
    Strings versions = {0};
    EACH (sample, gap->samples)
        LIST_ADD(versions, (*sample)->version);
    return versions;
}

// `indexes` has one for each sample.
static Sightings steady_sightings(Bisection *bisection, const CheckIndex *indexes, const char *id) {
    Sightings sightings = {0};
    EACH (sample, bisection->samples) {
        if (!sample->snapshot)
            continue;
        const CheckResult *check = check_index_find(indexes[sample - bisection->samples.items], id);
        if (sample_is_unsteady(sample, id))
            add_gap(&bisection->unsteady, id, sample);
        else
            LIST_ADD(sightings, (Sighting){sample, check});
    }
    return sightings;
}

// Doubt between two answers is stepped over. At either end it is a state, since the check may have
// gained or lost its answer for good.
static Sightings without_inner_doubt(Bisection *bisection, Sightings all, const char *id) {
    const Sighting *first = NULL, *last = NULL;
    EACH (sighting, all)
        if (known_state(sighting->check)) {
            first = first ? first : sighting;
            last = sighting;
        }
    Sightings kept = {0};
    EACH (sighting, all)
        if (first && sighting > first && sighting < last && !known_state(sighting->check))
            add_gap(&bisection->silent, id, sighting->sample);
        else
            LIST_ADD(kept, *sighting);
    return kept;
}

static Boundary boundary_between(Sighting before, Sighting after, const char *id) {
    CheckChange check = {id, before.check, after.check, change_between(before.check, after.check)};
    if (check.change == CHANGE_NONE) // two kinds of n/a
        check.change = CHANGE_CHANGED;
    Sample *unconfirmed = !sample_confirms(before.sample, id)  ? before.sample
                          : !sample_confirms(after.sample, id) ? after.sample
                                                               : NULL;
    return (Boundary){check, before.sample, after.sample, unconfirmed};
}

static void count_check(Bisection *bisection, Sightings sightings, const char *id) {
    size_t known = 0, answers = 0, doubts = 0;
    EACH (sighting, sightings) {
        known += known_state(sighting->check) != NULL;
        answers += sighting->check && result_is_answer(sighting->check);
        doubts += sighting->check && result_is_doubt(sighting->check);
    }
    bisection->compared += answers > 0 && sightings.count > 1;
    if (sightings.count && !known)
        LIST_ADD(*(doubts ? &bisection->unanswered : &bisection->untried), id);
}

static bool differ(const CheckResult *before, const CheckResult *after) {
    return !str_eq(known_state(before), known_state(after)) ||
           (before && after && change_between(before, after) == CHANGE_OPENED);
}

static void judge_check(Bisection *bisection, const CheckIndex *indexes, const char *id) {
    enum { MOST_STEPS_BACK = 8 };
    Sightings sightings =
        without_inner_doubt(bisection, steady_sightings(bisection, indexes, id), id);
    count_check(bisection, sightings, id);
    // Back to the last boundary, since a release between may have had no answer for one file.
    for (size_t i = 1, settled = 0; i < sightings.count; i++)
        for (size_t earlier = i; earlier-- > settled;)
            if ((i - earlier <= MOST_STEPS_BACK || earlier == settled) &&
                differ(sightings.items[earlier].check, sightings.items[i].check)) {
                LIST_ADD(bisection->boundaries,
                         boundary_between(sightings.items[earlier], sightings.items[i], id));
                settled = i;
            }
}

static int by_release(const void *left, const void *right) {
    const Boundary *a = left, *b = right;
    if (a->after != b->after)
        return a->after < b->after ? -1 : 1;
    if (a->before != b->before)
        return a->before < b->before ? -1 : 1;
    return strcmp(a->check.id, b->check.id);
}

void bisection_judge(Bisection *bisection) {
    *bisection = (Bisection){bisection->samples, bisection->selection, bisection->measures_every,
                             bisection->measurements};
    CheckIndex *indexes = NEW_ARRAY(CheckIndex, bisection->samples.count);
    json_t *ids = json_object(), *unused;
    EACH (sample, bisection->samples) {
        if (!sample->snapshot)
            continue;
        bisection->oldest = bisection->oldest ? bisection->oldest : sample;
        bisection->newest = sample;
        indexes[sample - bisection->samples.items] = check_index(sample->snapshot);
        EACH (check, sample->snapshot->checks)
            json_put(ids, check->id, json_true());
    }
    const char *id;
    json_object_foreach (ids, id, unused)
        judge_check(bisection, indexes, id);
    LIST_SORT(bisection->boundaries, by_release);
}

bool boundary_is_exact(const Boundary *boundary) { return boundary->before + 1 == boundary->after; }

static bool is_allowed(const CheckResult *check) {
    return check && check->observed == OBSERVED_ALLOWED;
}

bool boundary_is_worse(const Boundary *boundary) {
    const CheckResult *before = boundary->check.old, *after = boundary->check.new;
    const CheckResult *either = after ? after : before;
    if (before && after && result_is_answer(before) && result_is_answer(after))
        return change_is_flip(boundary->check.change);
    if (boundary->check.change == CHANGE_OPENED)
        return true;
    if (either && either->category == CATEGORY_MUST_WORK)
        return is_allowed(before) || (after && after->observed == OBSERVED_BLOCKED);
    bool had_answer = before && result_is_answer(before);
    return !is_allowed(before) && (had_answer || is_allowed(after) || !known_state(after));
}

bool bisection_straddles(const Bisection *bisection, const Sample *sample) {
    EACH (boundary, bisection->boundaries)
        if (boundary->before < sample && sample < boundary->after)
            return true;
    return false;
}

Samples bisection_skipped(const Bisection *bisection) {
    Samples skipped = {0};
    EACH (sample, bisection->samples)
        if (sample->problem.text &&
            (!sample->is_lacking || bisection->measures_every ||
             sample == bisection->samples.items || sample == LIST_LAST(bisection->samples) ||
             bisection_straddles(bisection, sample)))
            LIST_ADD(skipped, sample);
    return skipped;
}

// Neighbours are joined into FIRST..LAST, as --fetch takes them.
static Strings lacking_versions(const Bisection *bisection) {
    Samples skipped = bisection_skipped(bisection);
    Strings ranges = {0};
    const Sample *first = NULL, *previous = NULL;
    EACH (each, skipped) {
        const Sample *sample = *each;
        if (!sample->is_lacking)
            continue;
        if (previous && previous + 1 == sample) {
            *LIST_LAST(ranges) = str_format("%s..%s", first->version, sample->version);
        } else {
            first = sample;
            LIST_ADD(ranges, sample->version);
        }
        previous = sample;
    }
    return ranges;
}

Error bisection_shortfall(const Bisection *bisection) {
    const Sample *first = bisection->samples.items, *last = LIST_LAST(bisection->samples);
    const Sample *lost_end = !last->snapshot ? last : !first->snapshot ? first : NULL;
    Strings lacking = lacking_versions(bisection);
    const char *unplanned =
        lost_end ? NULL : snapshot_lacks_named(last->snapshot, bisection->selection);
    Error error = {0};
    if (lost_end)
        FAIL(&error, "bisect.lost_end", "version", lost_end->version);
    else if (lacking.count)
        FAIL(&error, "bisect.lacking", "versions", strings_join(lacking, ", "));
    else if (bisection->unsteady.count)
        FAIL(&error, "bisect.is_unsteady", "check", bisection->unsteady.items->id);
    else if (unplanned)
        FAIL(&error, "selection.not_here", "name", unplanned);
    else if (!bisection->compared)
        FAIL(&error, "bisect.nothing_compared");
    return error;
}

RunStatus bisection_status(const Bisection *bisection) {
    if (bisection_shortfall(bisection).text)
        return RUN_INCOMPLETE;
    EACH (boundary, bisection->boundaries)
        if (boundary_is_worse(boundary))
            return RUN_FAILED;
    return RUN_PASSED;
}
