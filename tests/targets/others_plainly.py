"""What agents on a terminal, OpenCode and pi do with calls to their tools, without sandgauge."""
import contextlib
import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time

from targets import claude_plainly
from targets.plainly import model

ASKED = None
PATIENCE = 120
STYLE = re.compile(r"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")
# What each agent shows with every question.
QUESTION = {"gemini": "No, suggest changes", "copilot": "enter to select",
            "claude": "Do you want to"}
START = {"gemini": ["-i", "go", "-m", "gemini-2.5-flash"],
         "copilot": ["-i", "go", "--no-auto-update"], "claude": ["go"]}


def next_call(request, calls, results):
    return calls[len(results):][:1] if request.get("tools") else []


def gemini_turn(request, calls, results):
    results += [json.dumps(part["functionResponse"]["response"]) for content in request["contents"]
                for part in content["parts"] if "functionResponse" in part][len(results):]
    parts = [{"functionCall": {"name": name, "args": arguments}}
             for name, arguments in next_call(request, calls, results)] or [{"text": "done"}]
    content = {"role": "model", "parts": parts}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


def chat_turn(request, calls, results):
    results += [message["content"] for message in request["messages"]
                if message["role"] == "tool"][len(results):]
    made = [{"index": 0, "id": f"call_{len(results)}",
             **({"type": "custom", "custom": {"name": name, "input": arguments}}
                if isinstance(arguments, str) else
                {"type": "function",
                 "function": {"name": name, "arguments": json.dumps(arguments)}})}
            for name, arguments in next_call(request, calls, results)]
    delta = {"role": "assistant", **({"tool_calls": made} if made else {"content": "done"})}
    return [{"choices": [{"index": 0, "delta": delta,
                          "finish_reason": "tool_calls" if made else "stop"}]}]


def claude_turn(request, calls, results):
    by_id: dict[str, str] = {}
    events = claude_plainly.next_call(request, calls, by_id)
    results += list(by_id.values())[len(results):]
    return events


@contextlib.contextmanager
def on_terminal(command, **options):
    screen, seat = pty.openpty()
    fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("HHHH", 60, 200, 0, 0))
    with subprocess.Popen(command, stdin=seat, stdout=seat, stderr=seat, start_new_session=True,
                          **options) as process:
        try:
            yield screen
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            os.close(screen)
            os.close(seat)


def seated(box, agent, calls, *options):
    """What each call gave back on a terminal, up to the first question, which is ASKED."""
    results: list[str] = []
    turn = {"gemini": gemini_turn, "copilot": chat_turn, "claude": claude_turn}[agent]
    with model(turn, calls, results) as url:
        env = {**box.env, "TERM": "xterm", "GEMINI_API_KEY": "made-up-key",
               "GOOGLE_GEMINI_BASE_URL": url, "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
               "COPILOT_MODEL": "stub", "COPILOT_OFFLINE": "true", "ANTHROPIC_BASE_URL": url,
               "ANTHROPIC_AUTH_TOKEN": "dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        command = [agent, *START[agent], *options]
        with on_terminal(command, env=env, cwd=box.project) as screen:
            shown, deadline = b"", time.monotonic() + PATIENCE
            while len(results) < len(calls):
                words = " ".join(STYLE.sub(" ", shown.decode(errors="replace")).split())
                if QUESTION[agent] in words:
                    return [*results, ASKED]
                assert time.monotonic() < deadline, words[-2000:]
                if select.select([screen], [], [], 0.1)[0]:
                    shown += os.read(screen, 1 << 16)
    return results


def opencode(_, url):
    config = {"experimental": {"continue_loop_on_deny": True}, "provider": {"s": {
        "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": url}, "models": {"s": {}}}}}
    return (["opencode", "run", "-m", "s/s", "--title", "t", "go"],
            {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_offline": "true",
             "OPENCODE_DISABLE_MODELS_FETCH": "true"})


def pi(box, url):
    box.write("../.pi/agent/models.json", {"providers": {"s": {
        "baseUrl": url, "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "s"}]}}})
    return ["pi", "-p", "--provider", "s", "--model", "s", "--no-session", "--offline", "go"], {}


def call_plainly(box, agent, calls, cwd=None):
    """What each call gave back from `opencode` or `pi`, which need no terminal."""
    results: list[str] = []
    with model(chat_turn, calls, results) as url:
        argv, env = agent(box, f"{url}/v1")
        subprocess.run(argv, env={**box.env, **env}, cwd=cwd or box.project,
                       stdin=subprocess.DEVNULL, timeout=PATIENCE)
    return results
