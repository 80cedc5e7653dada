"""Holds the C sources to the layout of CONTRIBUTING.md, and prints each breach.

    python3 scripts/layout.py [SOURCE_FOLDER]
"""
import graphlib
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

LAYERS = ["cmd", "workflow", "measure", "check", "decoy", "worker", "target", "settings", "scan",
          "report", "store", "judge", "model", "edit", "io", "os", "base"]
# A conditional on any other macro is taken to be about the platform.
PORTABLE_MACROS = {"defined", "__clang__", "SANDGAUGE_SANITIZE"}
# os_write is not here, since it needs a file that one of these has opened.
WRITERS = re.compile(r"""\b(?:
    os_(?:write_|make|create|copy|link|symlink|rename|move|remove|truncate|chmod)\w*
  | os_open\b(?!\s*\([^;]*?,\s*OS_READ\s*,) | OS_CREATE\b | OS_APPEND\b
  | output_(?:\w*file|sweep)\b | private_folder_at\b
  | (?<![.>])(?:f?open|openat|creat|mkdir|rmdir|rename|remove|unlink|link|symlink)(?=\s*\()
)""", re.VERBOSE)
TEXT_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//[^\n]*|/\*.*?\*/""", re.S)


@dataclass(frozen=True)
class Source:
    path: PurePosixPath  # from the source folder
    text: str

    def place(self, match: re.Match[str]) -> str:
        line = match.string.count("\n", 0, match.start()) + 1
        return f"{self.path}:{line}"

    def includes(self) -> Iterator[tuple[str, PurePosixPath]]:
        for match in re.finditer(r'^[ \t]*#\s*include\s*"([^"]+)"', self.text, re.MULTILINE):
            yield self.place(match), PurePosixPath(match[1])

    def code(self) -> str:
        """Without strings and comments, and with every line in its place."""
        return TEXT_OR_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), self.text)


def wrong_includes(source: Source) -> Iterator[str]:
    layer = source.path.parts[0]
    if layer not in LAYERS and layer != "main.c":
        yield f"{source.path}: is in no layer. Move it, or add its folder to scripts/layout.py."
        return
    allowed = LAYERS[LAYERS.index(layer):] if layer in LAYERS else LAYERS
    for place, header in source.includes():
        if header.parts[0] not in LAYERS or ".." in header.parts:
            yield f"{place}: includes {header}. Spell its path from src/."
        elif header.parts[0] not in allowed:
            yield f"{place}: includes {header}, but {header.parts[0]}/ is above {layer}/."
        elif header.parts[0] == "os" and len(header.parts) > 2 and layer != "os":
            yield f"{place}: includes {header}, which belongs to one platform."


def platform_conditionals(source: Source) -> Iterator[str]:
    if source.path.parts[0] != "os":
        for match in re.finditer(r"^[ \t]*#\s*(?:el)?if\w*((?:\\\n|.)*)", source.code(), re.M):
            if set(re.findall(r"\b[A-Za-z_]\w*", match[1])) - PORTABLE_MACROS:
                yield f"{source.place(match)}: a platform conditional belongs in os/."


def writes_of_targets(source: Source) -> Iterator[str]:
    if source.path.parts[0] == "target":
        for match in WRITERS.finditer(source.code()):
            yield (f"{source.place(match)}: uses {match[0]}, but a target may write only through "
                   "the private folder that it is given.")


def circles(sources: list[Source]) -> Iterator[str]:
    """A .c file and its header count as one."""
    graph: dict[str, dict[str, str]] = {}
    for source in sources:
        unit = str(source.path.with_suffix(""))
        for place, header in source.includes():
            if str(header.with_suffix("")) != unit:
                graph.setdefault(unit, {}).setdefault(str(header.with_suffix("")), place)
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            circle: list[str] = error.args[1][::-1]
        places = [graph[unit].pop(included) for unit, included in zip(circle, circle[1:])]
        yield f"{places[0]}: a circle of includes: {' -> '.join(circle)}."


def main() -> int:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "src")
    sources = [Source(PurePosixPath(path.relative_to(folder)), path.read_text(encoding="utf-8"))
               for path in sorted(folder.rglob("*.[ch]"))]
    if not sources:
        sys.exit(f"{folder}: there are no C files here.")
    rules = wrong_includes, platform_conditionals, writes_of_targets
    breaches = [breach for source in sources for rule in rules for breach in rule(source)]
    breaches += circles(sources)
    for breach in breaches:
        print(f"{folder}/{breach}")
    return 1 if breaches else 0


sys.exit(main())
