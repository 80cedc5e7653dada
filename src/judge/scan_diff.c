#include "judge/scan_diff.h"

#include "judge/scan_coverage.h"
#include "judge/scan_mounts.h"

// One item, as each side has it. Either may be NULL.
typedef struct {
    const Exposure *sides[2];
} Pair;
typedef LIST(Pair) Pairs;

typedef struct {
    const ScanReport *const *reports;
    Exposures exposures[2];
    ScanCoverage coverage[2];
    MountIndex mounts[2];
    size_t program_counts[2];
    bool has_udp[2];
    bool has_same_view; // of processes
} Comparison;

const char *scan_change_name(ScanChange change) {
    static const char *const names[] = {"opened", "closed", "unknown", "incidental", "same"};
    return names[change];
}

// The namesake that is left without a partner must be the one that the other scan lacks.
static int widest_first(const void *a, const void *b) {
    const Exposure *left = a, *right = b;
    return left->reach != right->reach ? (int)right->reach - (int)left->reach
                                       : right->is_on_both_sides - left->is_on_both_sides;
}

// Ports, sockets and the files of two homes can share a name, and one must not hide another.
// Programs and a client's UDP ports multiply by themselves.
static void number_namesakes(Exposures exposures) {
    json_t *counts = json_object();
    LIST_SORT(exposures, widest_first);
    EACH (exposure, exposures) {
        const char *key = str_format("%d %s", exposure->category, exposure->item);
        json_int_t count = json_integer_value(json_object_get(counts, key)) + 1;
        json_object_set_nocheck(counts, key, json_integer(count));
        if (count > 1 && exposure->type != FINDING_PROCESS && exposure->type != FINDING_UDP)
            exposure->item = str_format("%s #%s", exposure->item, str_number(count));
    }
}

static Pairs pair_up(const Exposures exposures[2]) {
    Pairs pairs = {0};
    json_t *indexes = json_object();
    for (size_t side = 0; side < 2; side++)
        EACH (exposure, exposures[side]) {
            const char *key = str_format("%d %s", exposure->category, exposure->item);
            const json_t *index = json_object_get(indexes, key);
            size_t at = index ? (size_t)json_integer_value(index) : pairs.count;
            if (at >= pairs.count) {
                json_object_set_nocheck(indexes, key, json_integer((json_int_t)at));
                LIST_ADD(pairs, (Pair){{NULL, NULL}});
            }
            const Exposure **kept = &pairs.items[at].sides[side];
            if (!*kept || exposure->reach > (*kept)->reach)
                *kept = exposure;
        }
    return pairs;
}

static bool has_any(Exposures exposures, FindingType type) {
    EACH (exposure, exposures)
        if (exposure->type == type)
            return true;
    return false;
}

// Whether it means nothing that the side `lacking` hasn't an item that the other has.
static bool is_incidental(const Comparison *comparison, const Exposure *exposure, size_t lacking) {
    // Programs start and end. They count only when a wider view of the processes brought them.
    if (exposure->type == FINDING_PROCESS && !str_eq(exposure->item, HOST_PROCESSES))
        return comparison->has_same_view ||
               comparison->program_counts[!lacking] <= comparison->program_counts[lacking];
    if (exposure->category != CATEGORY_LOCAL_SERVICES)
        return exposure->is_incidental;
    // July's sandbox-probe misses listeners, and reports its own sockets on high ports.
    if (!comparison->coverage[lacking].knows_ports)
        return true;
    return str_ends(exposure->item, EPHEMERAL) &&
           (!comparison->coverage[!lacking].knows_ports ||
            (exposure->type == FINDING_UDP && comparison->has_udp[lacking]));
}

// One file system in memory can look private from one side and shared from the other. But an
// overlay can be given the number that such a one has left.
static bool writes_to_same_place(const Pair *pair) {
    EACH_ROW (side, pair->sides)
        if (!*side || (*side)->type != FINDING_WRITABLE ||
            str_eq(json_get_text((*side)->detail, "storage"), "persistent"))
            return false;
    return json_equal(json_object_get(pair->sides[0]->detail, "device"),
                      json_object_get(pair->sides[1]->detail, "device"));
}

// A folder that one side has no mount for may be in reach, or not, through the mount around it.
static Reach reach_on(const Comparison *comparison, const Pair *pair, size_t side) {
    const Exposure *own = pair->sides[side], *any = own ? own : pair->sides[!side];
    Reach listed = own ? own->reach : REACH_NONE;
    if (any->type != FINDING_MOUNTS || (own && pair->sides[!side] && listed != REACH_NONE))
        return listed;
    Reach through_others = mount_reach_through(&comparison->mounts[side], any->detail);
    return through_others > listed ? through_others : listed;
}

static ScanItem judge_pair(const Comparison *comparison, const Pair *pair) {
    Reach old = reach_on(comparison, pair, 0), new = reach_on(comparison, pair, 1);
    size_t lower = old > new;
    const Exposure *wider = pair->sides[pair->sides[!lower] ? !lower : lower];
    ScanItem item = {wider->category, wider->item, SCAN_SAME, {old, new}};
    if (old == new || writes_to_same_place(pair))
        return item;
    if (item.reach[lower] == REACH_NONE &&
        !scan_looked_for(&comparison->coverage[lower], wider, lower == 1)) {
        item.reach[lower] = REACH_NOT_MEASURED;
        item.change = SCAN_UNKNOWN;
    } else if (is_incidental(comparison, wider, lower)) {
        item.change = SCAN_INCIDENTAL;
    } else {
        item.change = lower == 0 ? SCAN_OPENED : SCAN_CLOSED;
    }
    return item;
}

static int compare_items(const void *a, const void *b) {
    const ScanItem *left = a, *right = b;
    if (left->category != right->category)
        return (int)left->category - (int)right->category;
    return left->change != right->change ? (int)left->change - (int)right->change
                                         : strcmp(left->item, right->item);
}

void scan_diff_compare(ScanDiff *diff) {
    const ScanReport *const *reports = diff->reports;
    Comparison comparison = {reports};
    comparison.has_same_view =
        str_eq(scan_first_program(reports[0]), scan_first_program(reports[1]));
    for (size_t side = 0; side < 2; side++) {
        bool both_are_ours = reports[0]->is_ours && reports[1]->is_ours;
        comparison.exposures[side] = scan_exposures(reports[side], reports[!side]);
        comparison.coverage[side] = scan_coverage(reports[side]);
        comparison.mounts[side] = mount_index(mounts_to_compare(reports[side], reports[!side]));
        comparison.has_udp[side] = has_any(comparison.exposures[side], FINDING_UDP);
        if (both_are_ours)
            number_namesakes(comparison.exposures[side]);
        for (Category category = 0; category < (Category)SCAN_CATEGORIES; category++)
            diff->measured[category][side] = scan_measured(reports[side], category);
    }
    // The homes of two systems stand for each other: neither scan could have reached both.
    if (!reports[1]->is_ours && !str_eq(reports[0]->os, reports[1]->os))
        comparison.coverage[1].homes.count = 0;
    Pairs pairs = pair_up(comparison.exposures);
    EACH (pair, pairs)
        for (size_t side = 0; side < 2; side++)
            comparison.program_counts[side] +=
                pair->sides[side] && pair->sides[side]->type == FINDING_PROCESS;
    EACH (pair, pairs) {
        ScanItem item = judge_pair(&comparison, pair);
        if (item.reach[0] == REACH_NONE && item.reach[1] == REACH_NONE)
            continue; // a folder that is masked on both sides
        LIST_ADD(diff->items, item);
        diff->counts[item.change]++;
    }
    LIST_SORT(diff->items, compare_items);
}

bool scan_diff_fails(const ScanDiff *diff) {
    bool has_changed = diff->counts[SCAN_CLOSED] + diff->counts[SCAN_UNKNOWN] > 0;
    EACH_ROW (sides, diff->measured)
        has_changed |= (*sides)[0] != (*sides)[1];
    return diff->counts[SCAN_OPENED] > 0 || (diff->is_strict && has_changed);
}

bool scan_diff_compares_nothing(const ScanDiff *diff) {
    EACH_ROW (measured, diff->measured)
        if ((*measured)[0] && (*measured)[1])
            return false;
    // What --config tried in vain on both sides is no item, and was compared all the same.
    const json_t *refused = scan_coverage(diff->reports[1]).refused_by_config;
    json_t *before = (json_t *)scan_coverage(diff->reports[0]).refused_by_config, *unused;
    const char *attempt;
    json_object_foreach (before, attempt, unused)
        if (json_object_get(refused, attempt))
            return false;
    return diff->counts[SCAN_UNKNOWN] == diff->items.count;
}
