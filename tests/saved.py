"""Made-up snapshots, for tests of judging that need no sandbox."""
NA_KINDS = ("nothing_to_block", "not_tried", "cannot_tell")


def probe(seen, id=""):
    """`seen` is an observation, a kind of n/a, or a whole probe."""
    if isinstance(seen, dict):
        return seen
    result = {"observed": "n/a", "na_kind": seen} if seen in NA_KINDS else {"observed": seen}
    if id.startswith("rule."):
        expect = "allow" if id.startswith("rule.allow") else "block"
        result |= {"category": "rules", "rule": {"text": id, "file": "s.json", "expect": expect}}
    return result


def save(box, name, probes, **keys):
    """A probe that is None is left out."""
    box.write(name, {"schema": 1, "target": "srt", **keys,
                     "probes": {id: probe(seen, id) for id, seen in probes.items() if seen}})
    return name


def replay(box, probes, *args, policy=None, **keys):
    if policy is not None:
        args = ("--policy", box.write("p.toml", policy).name, *args)
    return box.run("run", "--replay", save(box, "now.json", probes, **keys), *args)
