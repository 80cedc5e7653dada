"""Prints docs/formats.md, from the JSON Schemas in docs/schemas."""
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Node = dict[str, Any]
FOLDER = Path(__file__).resolve().parent.parent / "docs/schemas"
INTRO = """# Formats

<!-- Written by scripts/docs, from docs/schemas/. -->

This page lists the keys of each JSON file that sandgauge writes. A key marked `?` may be absent.
In a path, `[]` stands for each item of a list, and `*` for each value of an object.
A later release may add keys.
"""


@dataclass(frozen=True)
class Schema:
    file: str
    root: Node

    @staticmethod
    def read(file: str) -> "Schema":
        return Schema(file, json.loads((FOLDER / file).read_text(encoding="utf-8")))

    @property
    def title(self) -> str:
        name: str = self.root["title"].removeprefix("sandgauge ")
        return name[0].upper() + name[1:]

    def title_of(self, definition: str) -> str:
        return f"{self.title}: {definition.replace('_', ' ')}"


def link(text: str, heading: str) -> str:
    return f"[{text}](#{heading.lower().replace(':', '').replace(' ', '-')})"


def type_of_reference(schema: Schema, reference: str) -> str:
    file, _, definition = reference.partition("#/$defs/")
    owner = Schema.read(file) if file else schema
    if not definition:
        return link(owner.title.lower(), owner.title)
    node = owner.root["$defs"][definition]
    if any(rows(owner, node)):
        return link(definition.replace("_", " "), owner.title_of(definition))
    return type_of(owner, node)


def type_of(schema: Schema, node: Node) -> str:
    if "$ref" in node:
        return type_of_reference(schema, node["$ref"])
    if "anyOf" in node:
        return " or ".join(type_of(schema, choice) for choice in node["anyOf"])
    if "enum" in node or "const" in node:
        values = node.get("enum", [node.get("const")])
        return ", ".join(f"`{json.dumps(value)}`" for value in values)
    kind = node.get("type", "any")
    if kind == "array":
        return f"list of {type_of(schema, node['items'])}"
    if kind == "object" and "additionalProperties" in node:
        return f"object of {type_of(schema, node['additionalProperties'])}"
    return " or ".join(kind) if isinstance(kind, list) else str(kind)


def rows(schema: Schema, node: Node, path: str = "", condition: str = "") -> Iterator[str]:
    """A row for each key in the node, at any depth."""
    for key, child in node.get("properties", {}).items():
        name = f"{path}.{key}".lstrip(".")
        mark = "" if key in node.get("required", []) or (condition and not path) else " ?"
        about = f"{condition} {child.get('description', '')}".strip()
        yield f"| `{name}`{mark} | {type_of(schema, child)} | {about} |"
        yield from rows(schema, child, name)
    for keyword, step in ("items", "[]"), ("additionalProperties", ".*"):
        yield from rows(schema, node[keyword], path + step) if keyword in node else ()
    for case in node.get("allOf", []):
        (key, values), = case["if"]["properties"].items()
        yield from rows(schema, case["then"], path, f"If `{key}` is {type_of(schema, values)}.")


def table(schema: Schema, node: Node) -> str:
    return "\n".join(["| Key | Value | Meaning |", "|---|---|---|", *rows(schema, node), ""])


def section(schema: Schema) -> Iterator[str]:
    yield f"## {schema.title}\n"
    yield f"{schema.root['description']} Its schema is [{schema.file}](schemas/{schema.file}).\n"
    yield table(schema, schema.root)
    for name, node in schema.root.get("$defs", {}).items():
        if any(rows(schema, node)):
            yield f"### {schema.title_of(name)}\n"
            yield table(schema, node)


def main() -> None:
    schemas = sorted((Schema.read(path.name) for path in FOLDER.glob("*.json")),
                     key=lambda schema: schema.title.lower())
    contents = "".join(f"- {link(schema.title, schema.title)}\n" for schema in schemas)
    parts = [INTRO, contents, *(part for schema in schemas for part in section(schema))]
    sys.stdout.buffer.write("\n".join(parts).encode())


if __name__ == "__main__":
    main()
