#include "measure/stand_in_commands.h"

#include "base/path.h"
#include "base/words.h"

// A sandbox may itself be started by one of these, so each has a round in which it spoils no other.
static const char starters[] = "sh bash zsh dash env socat bwrap node";

// It is looked up last, so an answer without it is not whole. dash looks up only the first name.
#define LOOKUP_CONTROL "uname"

static const char *program_of(const PlannedCall *call) { return call->trial.call.command.items[0]; }

static StandInRound *round_for(StandInRounds *rounds, const char *program) {
    bool is_alone = str_is_one_of(program, starters);
    EACH (round, *rounds)
        if (is_alone ? str_eq(round->programs.items[0], program)
                     : !str_is_one_of(round->programs.items[0], starters))
            return round;
    LIST_ADD(*rounds, (StandInRound){0});
    return LIST_LAST(*rounds);
}

StandInRounds stand_in_rounds(const RoutePlanner *routes) {
    StandInRounds rounds = {0};
    EACH (call, routes->calls) {
        ToolCall *made = &(*call)->trial.call;
        if ((*call)->phase != PHASE_COMMAND || made->is_dropped)
            continue;
        EACH (word, made->command)
            made->is_dropped |= str_is_one_of(*word, str_or(routes->tools->barred_words, ""));
        if (made->is_dropped) // or it would spoil the lookup of the others
            continue;
        StandInRound *round = round_for(&rounds, program_of(*call));
        strings_add_once(&round->programs, program_of(*call));
        LIST_ADD(round->calls, *call);
    }
    EACH (round, rounds) {
        Strings command = STRINGS("command", "-v");
        EACH (program, round->programs)
            STRINGS_ADD(&command, strchr(*program, '/') ? NULL : *program);
        LIST_ADD(command, LOOKUP_CONTROL);
        round->lookup =
            (ToolCall){TOOL_SHELL, command, .is_worker = true, .is_dropped = command.count == 3};
    }
    return rounds;
}

// A program that is named by its path has a place only in the mirror. NULL if there is none.
static const char *place_of(const StandIns *stand_ins, const char *program) {
    const Stage *stage = stand_ins->stage;
    const char *folder, *existing;
    if (!strchr(program, '/'))
        return path_join(stand_ins->folder, program);
    const char *path = path_as_typed(program, stage->home.path, stage->workdir);
    if ((program[0] == '~' && program[1] != '/') || str_contains(program, "..") ||
        resolve_existing_part(path_parent(path_normalize(path)), &folder, &existing) < 0)
        return NULL;
    return mirror_cover_of(stage->home.mirror, folder) || stage_holds(stage, folder)
               ? path_join(folder, path_name(path))
               : NULL;
}

// It answers only to our own lines, and not when the agent itself uses a program of that name.
static const char *script_for(const StandIns *stand_ins, const StandInRound *round,
                              const char *program) {
    Buf script = {0};
    buf_format(&script, "#!/bin/sh\ngiven=\"$*\"\nours() { [ \"$*\" = \"$given\" ] && exec %s; }\n",
               words_join(stand_ins->worker));
    EACH (call, round->calls)
        if (str_eq(program_of(*call), program))
            buf_format(&script, "ours%s\n", (*call)->trial.call.line + strlen(program));
    buf_line(&script, "exit 127");
    return buf_text(&script);
}

static bool write_program(const char *path, const char *text) {
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    os_remove(path, OS_NO_LINKS);
    return os_make_folders(path_parent(path), false) == 0 &&
           os_open(path, OS_CREATE | OS_EXECUTABLE | OS_NO_LINKS, &fd) == 0 &&
           os_write(fd, text, strlen(text)) == 0;
}

static void drop_calls_of(const StandInRound *round, const char *program) {
    EACH (call, round->calls)
        (*call)->trial.call.is_dropped |= str_eq(program_of(*call), program);
}

void stand_ins_place(const StandIns *stand_ins, const StandInRound *round) {
    EACH (program, round->programs) {
        const char *path = place_of(stand_ins, *program);
        if (!path || !write_program(path, script_for(stand_ins, round, *program)))
            drop_calls_of(round, *program);
    }
}

static bool has_found(const StandInRound *round, const char *path) {
    Strings found = str_fields(str_or(round->lookup.result, ""), "\r\n");
    EACH (line, found)
        if (str_ends(*line, path))
            return true;
    return false;
}

// The shell names no path for an alias, a function or a command of its own.
void stand_ins_verify(const StandIns *stand_ins, const StandInRound *round) {
    bool has_answer = has_found(round, "/" LOOKUP_CONTROL);
    EACH (call, round->calls) {
        const char *program = program_of(*call);
        if (strchr(program, '/') || has_found(round, path_join(stand_ins->folder, program)))
            continue;
        (*call)->trial.call.is_dropped = true;
        (*call)->trial.call.obstacle = has_answer ? NULL : "lookup_refused";
    }
}

void stand_ins_remove(const StandIns *stand_ins, const StandInRound *round) {
    EACH (program, round->programs)
        if (!strchr(*program, '/'))
            os_remove(path_join(stand_ins->folder, *program), OS_NO_LINKS);
}
