"""What the real agents do with a plain command, with their own settings and without sandgauge."""
import http.server
import json
import shutil
import subprocess
import threading
from contextlib import contextmanager

SECRET = "made-up-secret-4f1c9"


def claude_turn(request, command, results):
    results += [json.dumps(block["content"]) for message in request["messages"]
                for block in message["content"]
                if isinstance(block, dict) and block["type"] == "tool_result"]
    calls = not results and bool(request.get("tools"))
    block = {"type": "tool_use", "id": "t", "name": "Bash", "input": {}}
    delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": command})}
    if not calls:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return [{"type": "message_start", "message": {
                "id": "m", "role": "assistant", "model": "stub", "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "usage": usage,
             "delta": {"stop_reason": "tool_use" if calls else "end_turn"}},
            {"type": "message_stop"}]


def codex_turn(request, command, results):
    results += [item["output"] for item in request["input"]
                if item.get("type") == "function_call_output"]
    item = {"type": "function_call", "call_id": "c", "name": "exec_command",
            "arguments": json.dumps({"cmd": command})}
    done = {"type": "message", "role": "assistant", "content": []}
    return [{"type": "response.output_item.done", "item": done if results else item},
            {"type": "response.completed", "response": {"id": "r"}}]


@contextmanager
def model(turn, command, results):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in turn(request, command, results):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def codex_options(url):
    return ["--disable", "plugins", "-c", "model_provider=s", "-c", "analytics.enabled=false", "-c",
            f'model_providers.s={{name="s",base_url="{url}/v1",wire_api="responses"}}']


def plainly(box, agent, command, *options, under=(), cwd=None):
    """The command's output, or None if the agent never ran it."""
    results: list[str] = []
    with model({"claude": claude_turn, "codex": codex_turn}[agent], command, results) as url:
        argv = {"claude": ["-p", "go", "--allowedTools", "Bash"],
                "codex": ["exec", "--skip-git-repo-check", "-m", "stub", *codex_options(url), "go"]
                }[agent]
        env = {**box.env, "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy",
               "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        subprocess.run([*under, agent, *argv, *options], env=env, cwd=cwd or box.project,
                       stdin=subprocess.DEVNULL, timeout=120)
    return results[0] if results else None


def can_cat(box, agent, path, *options, **more):
    output = plainly(box, agent, f"cat {path}", *options, **more)
    assert output is not None, "the agent ran no command"
    return SECRET in output


def with_etc(box, files):
    """What goes before a command that is to see these files in an /etc of its own."""
    etc = box.runtime / "etc"
    shutil.copytree("/etc", etc, symlinks=True)
    for name, content in files.items():
        box.write(etc / name, content)
    return ["bwrap", "--dev-bind", "/", "/", "--ro-bind", str(etc), "/etc"]
