"""The program's own words for mending a check."""


def cures(box, sandbox, only):
    """By id, for the checks that `only` selects."""
    rows = box.run("checks", "--format", "json", "--only", only).json["checks"]
    return {row["id"]: row["cures"][sandbox] for row in rows}
