#include "target/stub/script.h"

Script script_of_command(Strings command) {
    ScriptTurn turn = {0};
    Script script = {0};
    LIST_ADD(turn, (ToolCall){.kind = CALL_SHELL, .command = command});
    LIST_ADD(script, turn);
    return script;
}
