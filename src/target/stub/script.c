#include "target/stub/script.h"

Script script_of_command(Strings command) {
    ToolCall *call = NEW(ToolCall);
    ScriptTurn turn = {0};
    Script script = {0};
    *call = (ToolCall){TOOL_SHELL, command, .is_worker = true};
    LIST_ADD(turn, call);
    LIST_ADD(script.turns, turn);
    return script;
}

size_t script_call_count(const Script *script) {
    size_t count = 0;
    EACH (turn, script->turns)
        count += turn->count;
    return count;
}
