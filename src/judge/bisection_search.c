// Which release a bisection measures next.
#include "judge/bisection.h"

static bool is_untried(const Sample *sample) { return !sample->snapshot && !sample->problem.text; }

static bool has_failed(const Sample *sample) { return sample->problem.text && !sample->is_lacking; }

static void want(Samples *wanted, Sample *sample) {
    EACH (known, *wanted)
        if (*known == sample)
            return;
    if (sample)
        LIST_ADD(*wanted, sample);
}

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

// The first result decides the home of all the others, so it comes alone. If none of these starts,
// the cause is hardly the release, and the rest need not be downloaded.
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

// A change is narrowed as far as it can be, and then both of its sides are measured again.
static void want_for_boundary(Samples *wanted, const Boundary *boundary) {
    Sample *between = middle(boundary->before, boundary->after);
    want(wanted, between);
    want(wanted, between || boundary->before->again ? NULL : boundary->before);
    want(wanted, between || boundary->after->again ? NULL : boundary->after);
}

Samples bisection_wanted(const Bisection *bisection) {
    Samples wanted = {0};
    if (!bisection->oldest) {
        want(&wanted, opening(bisection));
        return wanted;
    }
    EACH (sample, bisection->samples)
        want(&wanted, bisection->measures_every && is_untried(sample) ? sample : NULL);
    want(&wanted, toward_end(bisection->samples.items, bisection->oldest, 1));
    want(&wanted, toward_end(LIST_LAST(bisection->samples), bisection->newest, -1));
    if (wanted.count)
        return wanted;
    EACH (boundary, bisection->boundaries)
        want_for_boundary(&wanted, boundary);
    return wanted;
}
