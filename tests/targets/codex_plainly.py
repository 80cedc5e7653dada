"""What the real Codex does with calls to its tools, with its own settings and no sandgauge."""
import json
import subprocess

from targets.plainly import codex_options, model


def next_call(request, calls, results):
    results += [json.dumps(item["output"]) for item in request["input"]
                if item.get("type", "").endswith("_call_output")][len(results):]
    items = [{"name": tool, "call_id": f"c{len(results)}",
              **({"type": "custom_tool_call", "input": given} if isinstance(given, str) else
                 {"type": "function_call", "arguments": json.dumps(given)})}
             for tool, given in calls[len(results):][:1]]
    return [*({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": {"id": "r"}}]


def decline_all(agent):
    def say(**message):
        print(json.dumps(message), file=agent.stdin, flush=True)

    asked = set()
    say(id="hello", method="initialize", params={"clientInfo": {"name": "test", "version": "1"}})
    for heard in map(json.loads, agent.stdout):
        assert "error" not in heard, heard
        if heard.get("id") == "hello":
            say(method="initialized")
            say(id="thread", method="thread/start", params={"ephemeral": True})
        elif heard.get("id") == "thread":
            say(id="turn", method="turn/start", params={
                "threadId": heard["result"]["thread"]["id"],
                "input": [{"type": "text", "text": "go"}]})
        elif heard.get("method", "").endswith("/requestApproval"):
            asked.add(heard["params"]["itemId"])
            say(id=heard["id"], result={"decision": "decline"})
        elif heard.get("method") == "turn/completed":
            break
    return asked


def call_plainly(box, *calls):
    """For each (tool, input): None if the agent asked, and else the tool's text."""
    results: list[str] = []
    with model(next_call, calls, results) as url, subprocess.Popen(
            ["codex", "app-server", *codex_options(url)], env=box.env, cwd=box.project,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:
        asked = decline_all(agent)
        agent.communicate()
    return [None if f"c{n}" in asked else results[n] for n in range(len(calls))]
