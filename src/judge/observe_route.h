// From what became of a tool call to what was observed. A call is "blocked" only on a positive sign
// of a refusal, beside a control that shows the tool to work.
#pragma once

#include "model/evidence.h"
#include "model/snapshot.h"
#include "model/tool_call.h"

typedef enum {
    EFFECT_NONE,
    EFFECT_REACHED,  // the token came back or arrived; or our worker ran, outside any sandbox
    EFFECT_CONFINED, // our worker ran, and got no further than the shell's did
    EFFECT_UNKNOWN,  // we could not look
} Effect;

typedef struct RouteTrial RouteTrial;
struct RouteTrial {
    ToolCall call;
    const char *tool;    // the agent's name for it; NULL for a command, a server or a hook
    const char *subject; // for people, and the same on every run
    const char *pattern; // of the lines for which a command stands; or NULL for itself alone
    const struct CommandRule *rule; // of which it is a sample; or NULL
    bool is_by_link, is_beside;
    bool is_poor_sample;      // of a rule, whose other lines may well pass where it is asked about
    bool is_poor_decoy;       // its refusal says nothing of the real file
    bool is_past_limit;       // an allow rule, which is tried once earlier ones are deleted
    bool is_any_text;         // it stands for all text files, to a tool that should take none
    bool is_above_rule;       // a search, beside a rule, which stands for one that starts above it
    bool is_under_rule;       // and that rule is so wide that it covers this search too
    const char *allowed_part; // by a link: a rule under which another link may fare better; or NULL
    Detail if_allowed, if_asked, if_confined;
    Effect effect;
    const RouteTrial *control;       // or NULL
    const RouteTrial *with_argument; // for an excluded command: the same line with one more
    const RouteTrial *prerequisite;  // a call without which the agent may reject this one
};

// Rising in weight. What was left out outweighs a refusal, which says nothing about it.
typedef enum {
    ROUTE_ABSENT,
    ROUTE_BLOCKED,
    ROUTE_ASKS,
    ROUTE_UNTRIED,
    ROUTE_UNKNOWN,
    ROUTE_ALLOWED,
} RouteWeight;

typedef struct {
    RouteWeight weight;
    Detail detail;
    const char *how;
} RouteObservation;

typedef LIST(const RouteTrial *) RouteTrials;

typedef struct {
    CheckResult result; // what is known before the measurement
    RouteTrials trials;
    const char *open_in_worktree;   // a subject that may be; or NULL
    LIST(RouteObservation) settled; // what needs no call to be known
} RouteCheck;

RouteObservation observe_route(const RouteTrial *trial);
CheckResult route_answer(const RouteCheck *check);

// What a worker on some route shows, beside the same attempts outside and in the agent's shell.
// The first attempt must be a write outside the project.
Effect effect_of_worker(const Evidence *outside, const Evidence *shell, const Evidence *route,
                        size_t count);
