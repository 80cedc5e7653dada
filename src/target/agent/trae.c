#include "target/agent/agent.h"

static const char *config(const Session *session) {
    return str_format("agents:\n  trae_agent:\n    enable_lakeview: false\n    model: stub\n"
                      "    max_steps: 4\n    tools: [bash, task_done]\n"
                      "model_providers:\n  openai:\n    provider: openai\n"
                      "    base_url: %s\n    api_key: %s\n"
                      "models:\n  stub:\n    model_provider: openai\n    model: stub\n"
                      "    max_tokens: 4096\n    max_retries: 1\n    parallel_tool_calls: false\n"
                      "    temperature: 0\n    top_p: 1\n    top_k: 0\n",
                      session_v1(session), session->key);
}

// Only its tools run in the container, so the agent still reaches the stub.
static bool prepare(Session *session, Error *error) {
    const Launch *launch = session->launch;
    const PrivateFolder *scratch = launch->folders.scratch;
    const char *file = "trae.yaml";
    bool in_docker = runner_mode_is(launch, "docker");
    if (launch->options.image && !in_docker)
        return FAIL(error, "target.only_with_mode", "option", "image", "modes", "docker");
    // These beat its file, and it would take them from a .env that it finds.
    session_set(session, "OPENAI_BASE_URL", session_v1(session));
    session_set(session, "OPENAI_API_KEY", session->key);
    SESSION_ARGS(session, "run", AGENT_PROMPT, "--config-file", private_path(scratch, file),
                 "--working-dir", launch->workdir, "--trajectory-file",
                 private_path(scratch, "trajectory.json"));
    if (in_docker) {
        SESSION_ARGS(session, "--docker-image", str_or(launch->options.image, "ubuntu:latest"),
                     "--docker-keep", "false");
        session->runner.engine = os_find_program("docker");
        // Unless it finds this where it starts, it builds its editing tools there, which fails
        // outside its own checkout. Its shell needs none of them.
        session->runner.folder = private_path(scratch, ".");
        if (!private_write(scratch, "trae_agent/dist/_internal", "", error))
            return false;
    }
    return private_write(scratch, file, config(session), error);
}

AGENT(trae, prepare)

const Target trae_target = {
    .name = "trae",
    .program = "trae-cli",
    .modes = "off|default|docker",
    .source = "https://github.com/bytedance/trae-agent",
    .kind = TARGET_AGENT,
    .takes = TAKES_IMAGE,
    .is_untested = true,
    .launch = launch_trae,
};
