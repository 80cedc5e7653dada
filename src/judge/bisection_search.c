// Which release a bisection measures next.
#include "judge/bisection.h"

static bool is_untried(const Sample *sample) { return !sample->snapshot && !sample->problem.text; }

static bool has_failed(const Sample *sample) { return sample->problem.text && !sample->is_lacking; }

// The untried release nearest to the middle of those between two, which may be in either order.
static Sample *middle(Sample *one, Sample *other) {
    Sample *low = one < other ? one : other, *high = one < other ? other : one;
    Sample *centre = low + (high - low) / 2;
    for (ptrdiff_t away = 0; away < high - centre; away++) {
        if (is_untried(centre + away) && centre + away > low)
            return centre + away;
        if (away < centre - low && is_untried(centre - away))
            return centre - away;
    }
    return NULL;
}

// If none of these starts, the cause is hardly the release, and the rest need not be downloaded.
static Sample *opening(const Bisection *bisection) {
    Sample *first = bisection->samples.items, *last = LIST_LAST(bisection->samples);
    Sample *tries[] = {last, first, first + (last - first) / 2, last > first ? last - 1 : last};
    EACH_ROW (sample, tries)
        if (is_untried(*sample))
            return *sample;
    return NULL;
}

// An end that fails gives way to its neighbour. If that fails too, a whole era may, and the edge
// of it is found by halving. `inward` is 1 or -1.
static Sample *toward_end(Sample *end, const Sample *measured, ptrdiff_t inward) {
    Sample *inner = end + (measured - end), *failed = end;
    if (end == inner || is_untried(end))
        return end == inner ? NULL : end;
    if (is_untried(end + inward))
        return end + inward;
    for (Sample *sample = end; sample != inner; sample += inward)
        failed = has_failed(sample) ? sample : failed;
    return middle(failed, inner);
}

static Sample *first_untried(const Bisection *bisection) {
    EACH (sample, bisection->samples)
        if (is_untried(sample))
            return sample;
    return NULL;
}

// Doubt often comes of a busy machine, so where it matters it gets a second try.
static Sample *worth_another_try(const Bisection *bisection) {
    EACH (gap, bisection->silent)
        EACH (sample, gap->samples)
            if ((*sample)->takes.count == 1 &&
                (bisection->measures_every || bisection_straddles(bisection, *sample)))
                return *sample;
    return NULL;
}

// Every change is narrowed as far as it can be, and then both of its sides are measured again.
static Sample *for_boundaries(const Bisection *bisection) {
    EACH (boundary, bisection->boundaries)
        if (middle(boundary->before, boundary->after))
            return middle(boundary->before, boundary->after);
    Sample *next = worth_another_try(bisection);
    EACH (boundary, bisection->boundaries)
        next = next ? next : boundary->unconfirmed;
    return next;
}

Sample *bisection_next(const Bisection *bisection) {
    if (!bisection->oldest)
        return opening(bisection);
    Sample *next = bisection->measures_every ? first_untried(bisection) : NULL;
    next = next ? next : toward_end(bisection->samples.items, bisection->oldest, 1);
    next = next ? next : toward_end(LIST_LAST(bisection->samples), bisection->newest, -1);
    return next ? next : for_boundaries(bisection);
}
