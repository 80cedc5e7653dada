"""Generated JSON, JSONC and TOML files, in every layout, and changes to what they mean."""
import copy
import json
import re

KEYS = ["a", "b", "sandbox", "deny-read", "x_1", "~/.ssh", "a.b", ":tmp", "한글", "q\"q", "", "=",
        "#", "//", "[x]"]
TEXTS = ["", "on", "~/.aws", "a, b]", "}", "// no comment", "# none", "/* nor this */", "\\",
         "\"", "'", "é€😀", "two\nlines", "\t", "[[x]]"]


def value(random, depth, has_null):
    kind = random.randrange(7 if depth > 0 else 4)
    if kind < 2:
        return random.choice(TEXTS)
    if kind < 4:
        return random.choice([True, False, 7, -12, 2.5] + [None] * has_null)
    if kind == 4:
        make = random.choice([value, table])
        return [make(random, depth - 1, has_null) for _ in range(random.randrange(4))]
    return table(random, depth - 1, has_null)


def table(random, depth, has_null):
    return {key: value(random, depth, has_null) for key in random.sample(KEYS, random.randrange(5))}


def change(random, tree, has_null):
    """The tree with one thing added, replaced or removed; which of those; and its keys."""
    changed = holder = copy.deepcopy(tree)
    keys = []
    while (inner := [key for key in holder if isinstance(holder[key], dict)]) \
            and random.random() < .7:
        keys.append(random.choice(inner))
        holder = holder[keys[-1]]
    key = random.choice([*holder, *holder, random.choice(KEYS)])
    old, new = holder.get(key), value(random, 2, has_null)
    kind = random.choice(["replace", "remove"]) if key in holder else "add"
    if isinstance(old, list):
        kind = random.choice(["add", "remove"]) if old else "add"
        if kind == "remove":
            del old[random.randrange(len(old))]
        else:
            old.append(table(random, 1, has_null) if old and isinstance(old[0], dict) else new)
    elif kind == "remove":
        del holder[key]
    else:
        holder[key] = new
    return changed, kind, (*keys, key)


class Writer:
    """Each comment is unique, and each value is remembered as it was spelled, by its keys."""

    def __init__(self, random):
        self.random, self.comments, self.spelled = random, [], {}
        self.newline = random.choice(["\n", "\n", "\r\n"])
        self.indent = random.choice(["  ", "    ", "\t"])

    def maybe(self, text, chance=.3):
        return text if self.random.random() < chance else ""

    def comment(self, form, keys, chance=.25):
        if self.random.random() >= chance:
            return ""
        text = form % f"note {len(self.comments)}: \", ] }} = '"
        self.comments.append((keys, text))
        return " " + text

    def remember(self, keys, text):
        self.spelled.setdefault(keys, text)
        return text

    def brackets(self, ends, members, keys, margin, may_span):
        if not may_span or self.random.random() < .3:
            pad, comma = self.maybe(" "), self.random.choice([",", ", ", " , "])
            return ends[0] + pad + comma.join(members) + pad + ends[1]
        text = ends[0] + self.remark(keys)
        for count, member in enumerate(members, 1):
            comma = "," if count < len(members) else self.maybe(self.last_comma)
            text += self.newline + margin + self.indent + member + comma + self.remark(keys)
        return text + self.newline + margin + ends[1]


class JsonWriter(Writer):
    def __init__(self, random, is_loose):
        super().__init__(random)
        self.is_loose, self.last_comma = is_loose, "," * is_loose

    def remark(self, keys):
        return self.comment(self.random.choice(["// %s", "/* %s */"]), keys, .25 * self.is_loose)

    def text(self, text):
        return json.dumps(text, ensure_ascii=self.random.random() < .5)

    def value(self, item, keys, margin):
        inner = margin + self.indent
        if isinstance(item, dict):
            members = [self.text(key) + self.random.choice([":", ": ", " : "])
                       + self.value(item[key], (*keys, key), inner)
                       + self.comment("/* %s */", keys, .1 * self.is_loose) for key in item]
            return self.remember(keys, self.brackets("{}", members, keys, margin, True))
        if isinstance(item, list):
            members = [self.value(one, (*keys, at), inner) for at, one in enumerate(item)]
            return self.remember(keys, self.brackets("[]", members, keys, margin, True))
        return self.remember(keys, self.text(item))

    def document(self, tree):
        return (self.remark(()) + self.newline + self.value(tree, (), "") + self.remark(())
                + self.maybe(self.newline, .7))


class TomlWriter(Writer):
    last_comma = ","

    def remark(self, keys):
        return self.comment("# %s", keys)

    def text(self, text, may_span=False):
        forms = [json.dumps(text, ensure_ascii=False)]
        if "'" not in text and "\n" not in text:
            forms.append(f"'{text}'")
        if may_span and "\n" not in text:
            forms += [f"'''{text}'''", '"""' + self.newline + text.replace("\\", "\\\\") + '"""']
        return self.random.choice(forms)

    def key(self, keys):
        return self.random.choice([".", " . "]).join(
            key if re.fullmatch(r"[\w-]+", key, re.ASCII) and self.random.random() < .8
            else self.text(key) for key in keys)

    def pairs(self, keys, above, item, may_span):
        if isinstance(item, dict) and item and self.random.random() < .5:
            return [pair for key in item
                    for pair in self.pairs((*keys, key), above, item[key], may_span)]
        return [self.key(keys) + self.random.choice(["=", " = ", "  =\t"])
                + self.value(item, (*above, *keys), may_span)]

    def value(self, item, keys, may_span):
        if isinstance(item, dict):
            members = [pair for key in item for pair in self.pairs((key,), keys, item[key], False)]
            return self.remember(keys, self.brackets("{}", members, keys, "", False))
        if isinstance(item, list):
            members = [self.value(one, (*keys, at), may_span) for at, one in enumerate(item)]
            return self.remember(keys, self.brackets("[]", members, keys, "", may_span))
        return self.remember(
            keys, self.text(item, may_span) if isinstance(item, str) else json.dumps(item))

    def section(self, tree, keys, header):
        lines, later = [], []
        for key, item in tree.items():
            is_tables = isinstance(item, list) and item and all(isinstance(x, dict) for x in item)
            if isinstance(item, dict) and self.random.random() < .6:
                later += self.section(item, (*keys, key), "[%s]")
            elif is_tables and self.random.random() < .6:
                for at, one in enumerate(item):
                    later += self.section(one, (*keys, key, at), "[[%s]]")
            else:
                lines += [self.maybe(self.indent, .1) + pair + self.remark(())
                          for pair in self.pairs((key,), keys, item, True)]
        if header and (lines or not later or header == "[[%s]]" or self.random.random() < .5):
            names = self.key([key for key in keys if isinstance(key, str)])
            lines = [self.remark(()), header % names + self.remark(()), *lines]
        return lines + later

    def document(self, tree):
        return self.newline.join(self.section(tree, (), None)) + self.maybe(self.newline, .7)
