"""Print the type stubs of the Python module's fields, from the table that the module was built with."""

from glowtool import looks
from glowtool._settings import USABLE_FIELDS, Field

HEAD = """\
# Made by `./dev docs` from the table of fields.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

_Value: TypeAlias = float | str | Sequence[float] | None

class Fields(TypedDict, total=False):"""

TAIL = """
class _Glow(Fields, total=False):
    look: _Name

_Name: TypeAlias = Literal[{}] | str | PathLike[str]
Look: TypeAlias = _Name | _Glow | Sequence[_Name | _Glow]"""


def literals(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def type_of(field: Field) -> str:
    if field.kind == "name" and "|" in field.placeholder:
        return f"Literal[{literals(field.placeholder.split('|'))}] | None"
    return {
        "flag": "bool | None",
        "name": "str | None",
        "value": "_Value",
        "terms": "int | str | Sequence[int | str] | Mapping[int, float | str] | None",
        "image": "object",
    }[field.kind]


print(HEAD)
for field in USABLE_FIELDS:
    form = "" if field.kind == "flag" else f"{field.placeholder}: "
    print(f'    {field.keyword}: {type_of(field)}\n    """{form}{field.help}"""')
print(TAIL.format(literals(list(looks()))))
