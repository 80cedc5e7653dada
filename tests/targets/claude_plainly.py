"""What the real Claude Code does with calls to its tools, by its own settings alone."""
import json
import subprocess

from targets.plainly import model


def events(block, delta, stop):
    usage = {"input_tokens": 1, "output_tokens": 1}
    return [{"type": "message_start", "message": {
                "id": f"m{block.get('id')}", "role": "assistant", "model": "stub", "content": [],
                "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "usage": usage, "delta": {"stop_reason": stop}},
            {"type": "message_stop"}]


def next_call(request, calls, results):
    results.update({block["tool_use_id"]: json.dumps(block["content"])
                    for message in request["messages"] for block in message["content"]
                    if isinstance(block, dict) and block["type"] == "tool_result"})
    if len(results) == len(calls) or not request.get("tools"):
        return events({"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"},
                      "end_turn")
    tool, arguments = calls[len(results)]
    return events({"type": "tool_use", "id": f"t{len(results)}", "name": tool, "input": {}},
                  {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use")


def decline_all(agent):
    asked = set()
    for line in agent.stdout:
        heard = json.loads(line)
        if heard["type"] == "result":
            break
        if heard["type"] == "control_request":
            asked.add(heard["request"].get("tool_use_id"))
            print(json.dumps({"type": "control_response", "response": {
                "subtype": "success", "request_id": heard["request_id"],
                "response": {"behavior": "deny", "message": "no"}}}), file=agent.stdin, flush=True)
    return asked


def call_plainly(box, calls, tools="Bash,Read,Grep,Write,Edit", under=()):
    """For each (tool, arguments): None if the agent asked, and else the tool's text."""
    results: dict[str, str] = {}
    with model(next_call, calls, results) as url, subprocess.Popen(
            [*under, "claude", "-p", "--input-format", "stream-json", "--output-format",
             "stream-json", "--verbose", "--permission-prompt-tool", "stdio",
             "--no-session-persistence", "--tools", tools],
            env={**box.env, "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy",
                 "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
            cwd=box.project, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:
        print(json.dumps({"type": "user", "message": {"role": "user", "content": "go"}}),
              file=agent.stdin, flush=True)
        asked = decline_all(agent)
        agent.communicate()
    return [None if f"t{n}" in asked else results[f"t{n}"] for n in range(len(calls))]
