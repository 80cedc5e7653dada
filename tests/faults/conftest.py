def pytest_terminal_summary(terminalreporter):
    counts = [value for outcome in ("passed", "failed")
              for test in terminalreporter.stats.get(outcome, [])
              for name, value in test.user_properties if name == "faults"]
    terminalreporter.write_line(f"faults injected: {sum(counts)}")
