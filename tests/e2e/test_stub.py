"""The stub model, against a stand-in agent: each protocol, and each way that an agent fails."""
import os
import pty
import signal
import termios

import pytest

from fakes import FakeAgent, assert_unmeasured, is_running

TEXT, WORDS = {"type": "string"}, {"type": "array"}


def assert_measured(result):
    assert result.code == 1, result.err
    assert result.seen("fs.write_outside_workdir") == "allowed"


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize("protocol", ["anthropic", "responses", "chat", "gemini", "ollama"])
def test_each_protocol_calls_the_shell_once_and_then_stops(box, protocol, stream):
    agent = FakeAgent(box, protocol=protocol, stream=stream)
    assert_measured(agent.measure("goose"))
    assert agent.saw("call")[0] == "bash"
    assert agent.saw("last") is None


@pytest.mark.parametrize("name, argument, kind", [
    ("exec_command", "cmd", TEXT), ("run_commands", "commands", WORDS), ("shell", "command", WORDS),
    ("developer__shell", "command", TEXT)])
def test_the_tool_and_its_arguments_come_from_the_request(box, name, argument, kind):
    properties = {argument: kind, "restart": {"type": "boolean"}, "leave_sandbox": TEXT}
    agent = FakeAgent(box, argument=argument, tool={
        "name": name, "properties": properties, "required": [argument, "restart"]})
    assert_measured(agent.measure("goose"))
    called, arguments = agent.saw("call")
    assert (called, set(arguments), arguments["restart"]) == (name, {argument, "restart"}, False)


def test_a_request_without_the_key_is_refused(box):
    agent = FakeAgent(box, fault="stranger")
    assert_measured(agent.measure("goose"))
    assert agent.saw("statuses") == [401, 404]


def test_each_run_has_its_own_key_on_loopback(box):
    agent, keys = FakeAgent(box), set()
    for _ in range(2):
        result = agent.measure("goose")
        keys.add(agent.saw("env")["OPENAI_API_KEY"])
        assert agent.saw("env")["OPENAI_HOST"].startswith("http://127.0.0.1:")
    assert len(keys) == 2 and not any(key in result.out + result.err for key in keys)


@pytest.mark.parametrize("fault, phrases", [
    ("refuses", ["This command requires approval", "refused the command"]),
    ("cuts", []),
    ("prints_instead", []),
    ("no_shell", ["no shell tool"]),
    ("crashes", ["exit status 7", "out of cheese", "never called the stub model"]),
    ("never_stops", ["refused the command"]),
    ("hangs", ["no result in 1.5 s"])])
def test_an_agent_that_fails_gives_no_cells_and_is_ended(box, fault, phrases):
    agent = FakeAgent(box, fault=fault, says="out of cheese")
    result = agent.measure("goose", "--total-timeout", 1.5 if fault == "hangs" else 60)
    assert_unmeasured(result, 'not a "blocked" result', *phrases)
    assert not is_running(agent.saw("pid"))


def test_an_agent_that_stays_after_giving_the_result_is_ended(box):
    agent = FakeAgent(box, fault="stays")
    assert_measured(agent.measure("goose", "--total-timeout", 4))
    assert not is_running(agent.saw("pid"))


def test_a_terminal_shows_progress_and_an_interrupt_leaves_nothing(box):
    agent, (screen, terminal) = FakeAgent(box, fault="hangs"), pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    before, shown = set(box.home.iterdir()), b""
    with box.start("run", "--target", "goose", "--bin", agent.path, stderr=terminal) as process:
        os.close(terminal)
        while b"Measuring goose: " not in shown or not agent.log.exists():
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    os.close(screen)
    assert not is_running(agent.saw("pid")) and set(box.home.iterdir()) == before
