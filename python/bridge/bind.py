"""Writes typed ctypes bindings for C headers, and C that asserts the layout of their structs.

Usage: bind.py VERSION BINDINGS.py LAYOUT.c HEADER...

It reads only the plain C that gnomon's headers keep to, and fails on anything else.
"""

from __future__ import annotations

import ctypes
import keyword
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PREAMBLE = '''"""The bindings, which bind.py writes from the headers."""

from __future__ import annotations

import ctypes
from typing import Any

from ._library import Described, call, functions

'''

# The name in ctypes and the type in Python of each of C's.
SCALARS = {
    "bool": ("c_bool", "bool"),
    "char": ("c_char", "bytes"),
    "float": ("c_float", "float"),
    "double": ("c_double", "float"),
    "int": ("c_int", "int"),
    "size_t": ("c_size_t", "int"),
    **{f"{u}int{n}_t": (f"c_{u}int{n}", "int") for u in ("", "u") for n in (8, 16, 32, 64)},
}


@dataclass
class Declaration:
    name: str
    base: str
    stars: int
    lengths: list[str]
    parameters: list[Declaration] | None  # Of a function, or a pointer to one. The rest is then its result.


def split(text: str) -> list[str]:
    """Splits at the commas that are outside parentheses."""
    return re.findall(r"(?:[^,(]|\([^)]*\))+", text)


def parse(text: str, base: str = "") -> Declaration:
    text = f"{base} " + re.sub(r"\b(const|struct)\b", " ", text)
    match = re.fullmatch(
        r"\s*(\w+)([\s*]+)(?:\(\*)?(\w+)\)?((?:\[\w+\])*)\s*(?:\((.*)\))?\s*", text, re.DOTALL
    )
    if not match:
        sys.exit(f"bind.py: cannot read the declaration '{text.strip()}'")
    base, stars, name, lengths, inside = match.groups()
    parameters = None if inside is None else [parse(p) for p in split(inside) if p != "void"]
    name += "_" * keyword.iskeyword(name)
    return Declaration(name, base, stars.count("*"), re.findall(r"\w+", lengths), parameters)


def parse_fields(body: str) -> list[Declaration]:
    fields = []
    for statement in body.split(";")[:-1]:
        first, *others = split(statement)
        fields.append(parse(first))
        fields += [parse(other, fields[-1].base) for other in others]
    return fields


class Bindings:
    def __init__(self) -> None:
        self.types: list[str] = []  # The lines that define constants, callbacks and structs.
        self.functions: list[str] = []
        self.scalars = dict(SCALARS)
        self.structs: dict[str, list[Declaration]] = {}
        self.opaque: set[str] = set()

    def read(self, header: str) -> None:
        text = re.sub(r"//.*", "", header).replace("\\\n", "")
        for name, value in re.findall(r"^#define (GN[RP]_\w+) +([-\d(U].*)", text, re.MULTILINE):
            self.types.append(f"{name} = {value.strip().replace('UINT32_MAX', '0xFFFFFFFF')}")
        text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
        self.opaque.update(re.findall(r"typedef struct \w+ (\w+);", text))
        for body, name in re.findall(r"typedef enum \w+ \{(.*?)\} (\w+);", text, re.DOTALL):
            self.scalars[name] = SCALARS["int"]
            self.types += [" ".join(item.split()) for item in body.split(",") if item.strip()]
        for body, name in re.findall(r"typedef struct \w+ \{(.*?)\} (\w+);", text, re.DOTALL):
            self.add_struct(name, parse_fields(body))
        for declaration in re.findall(r"GN[RP]_API (.*?);", text, re.DOTALL):
            self.add_function(parse(declaration))

    def value_type(self, d: Declaration) -> tuple[str, str]:
        """Gives the ctypes type and the Python type of a result, or of one element of a field."""
        if d.stars:
            is_text = (d.base, d.stars) == ("char", 1)
            return ("ctypes.c_char_p", "bytes | None") if is_text else ("ctypes.c_void_p", "int | None")
        if d.base in self.structs:
            return d.base, d.base
        if d.base == "void":
            return "None", "None"
        return f"ctypes.{self.scalars[d.base][0]}", self.scalars[d.base][1]

    def signature(self, d: Declaration) -> str:
        parameters = [self.parameter_type(d.name, p)[0] for p in d.parameters or []]
        return ", ".join([self.value_type(d)[0], *parameters])

    def callback_type(self, owner: str, d: Declaration) -> tuple[str, str]:
        definition = f"{owner}_{d.name}: Any = ctypes.CFUNCTYPE({self.signature(d)})"
        if definition not in self.types:
            self.types.append(definition)
        return f"{owner}_{d.name}", "Any"

    def field_type(self, owner: str, d: Declaration) -> tuple[str, str]:
        if d.parameters is not None:
            return self.callback_type(owner, d)
        c_type, hint = self.value_type(d)
        if d.lengths and hint != "bytes":
            hint = "ctypes.Array[Any]"
        return " * ".join([c_type, *reversed(d.lengths)]), hint

    def parameter_type(self, owner: str, d: Declaration) -> tuple[str, str]:
        if d.parameters is not None:
            return self.callback_type(owner, d)
        if d.base in self.structs and d.stars == 1:
            return f"ctypes.POINTER({d.base})", f"{d.base} | ctypes.Array[{d.base}] | None"
        is_plain = not d.stars or (d.stars == 1 and (d.base == "char" or d.base in self.opaque))
        return self.value_type(d) if is_plain and not d.lengths else ("ctypes.c_void_p", "Any")

    def add_struct(self, name: str, fields: list[Declaration]) -> None:
        typed = [(field.name, *self.field_type(name, field)) for field in fields]
        self.structs[name] = fields
        has_defaults = name.startswith("gnr_") and fields[0].name == "size"
        self.types.append(f"\nclass {name}({'Described' if has_defaults else 'ctypes.Structure'}):")
        self.types += [f"    {field}: {hint}" for field, _, hint in typed]
        self.types += [
            "    _fields_ = (",
            *(f'        ("{f}", {c_type}),' for f, c_type, _ in typed),
            "    )\n",
        ]

    def add_function(self, d: Declaration) -> None:
        """A function that takes `error` raises its message instead, and so returns neither false nor null."""
        parameters = d.parameters or []
        can_fail = bool(parameters) and parameters[-1].name == "error"
        taken = parameters[:-1] if can_fail else parameters
        hints = ", ".join(f"{p.name}: {self.parameter_type(d.name, p)[1]}" for p in taken)
        arguments = ", ".join(p.name for p in taken)
        result = self.value_type(d)[1]
        if can_fail:
            result = "int" if d.stars else "None"
        body = f"call(functions.{d.name}, {arguments})" if can_fail else f"functions.{d.name}({arguments})"
        self.functions += [
            f'\nfunctions.declare("{d.name}", {self.signature(d)})',
            f"def {d.name}({hints}) -> {result}:",
            f"    {body}" if result == "None" else f"    result_: {result} = {body}\n    return result_",
        ]

    def assertions(self) -> list[str]:
        made: dict[str, Any] = {"ctypes": ctypes, "Described": ctypes.Structure}
        exec("\n".join(["from __future__ import annotations", *self.types]), made)  # noqa: S102
        claims = []
        for name, fields in self.structs.items():
            claims.append(f"sizeof({name}) == {ctypes.sizeof(made[name])}")
            for field in fields:
                place, member = getattr(made[name], field.name), field.name.rstrip("_")
                claims.append(f"offsetof({name}, {member}) == {place.offset}")
                claims.append(f"sizeof((({name} *)0)->{member}) == {place.size}")
        return [f'_Static_assert({claim}, "the Python bindings differ from C");' for claim in claims]


def main() -> None:
    version, module, layout, *headers = sys.argv[1:]
    bindings = Bindings()
    for header in headers:
        bindings.read(Path(header).read_text(encoding="utf-8"))
    lines = [f'VERSION = "{version}"', *bindings.types, *bindings.functions, ""]
    Path(module).parent.mkdir(parents=True, exist_ok=True)
    Path(module).write_text(PREAMBLE + "\n".join(lines), encoding="utf-8")
    includes = [f'#include "{header}"' for header in headers]
    Path(layout).write_text("\n".join([*includes, *bindings.assertions(), ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
