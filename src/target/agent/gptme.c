#include "target/agent/agent.h"

static bool prepare(Session *session, Error *error) {
    (void)error;
    bool has_firejail = runner_mode_is(session->launch, "firejail");
    session_set(session, "OPENAI_BASE_URL", session_v1(session));
    session_set(session, "OPENAI_API_KEY", session->key);
    session_set(session, "GPTME_TIKTOKEN_TIMEOUT", "0"); // or it downloads a tokenizer
    if (has_firejail || runner_mode_is(session->launch, "on")) {
        session_set(session, "GPTME_SANDBOX", has_firejail ? "firejail" : "bwrap");
        session->runner.engine = os_find_program(has_firejail ? "firejail" : "bwrap");
    }
    SESSION_ARGS(session, "-n", "-y", "-m", "local/stub", "-t", "shell", "--tool-format", "tool",
                 AGENT_PROMPT);
    return true;
}

AGENT(gptme, prepare, FIREJAIL_DECLINES "|unsandboxed|without sandbox")

const Target gptme_target = {
    .name = "gptme",
    .program = "gptme",
    .modes = "on|off|default|firejail",
    .source = "pipx install gptme",
    .kind = TARGET_AGENT,
    .is_untested = true,
    .launch = launch_gptme,
};
