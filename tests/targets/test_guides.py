"""The manual's examples that need a real agent work as shown."""
import subprocess

import pytest

from manual import name_of, pages_with, run_examples


@pytest.mark.parametrize("page", pages_with("console agent"), ids=name_of)
def test_the_examples_work_as_shown(box, page):
    subprocess.run(["git", "init", "-q", box.project], check=True)
    run_examples(box, page, "console agent")
