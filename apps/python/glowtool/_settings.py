"""From keyword arguments to a look's settings, as the command line would spell them."""

import os
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import _core

LARGEST_LOOK_FILE = 16 << 20


class Field(NamedTuple):
    keyword: str
    kind: str
    placeholder: str
    help: str
    group: str


# Depth is given with each call, as an array.
FIELDS = {
    field.keyword: field._replace(placeholder=field.placeholder.replace("FILE", "ARRAY"))
    for field in map(Field._make, _core.fields())
    if field.keyword != "depth"
}
# These name the layers or the Cryptomatte of a file.
NEED_FILES = ("glow_layer", "crypto", "exclude", "id_layer", "specular")
USABLE_FIELDS = [field for field in FIELDS.values() if field.keyword not in NEED_FILES]
_OTHER_KEYWORDS = ("look", "mask", "out", "depth", "protect", "layout", "frame")
_OTHER_KEYWORDS_OF_GLOW = ("colorspace", "view", "exposure", "threads")


def describe_fields() -> str:
    """For a docstring."""
    lines, group = [], ""
    for field in USABLE_FIELDS:
        if field.group != group:
            group = field.group
            lines += ["", group, "-" * len(group)]
        lines += [
            f"{field.keyword} : {'bool' if field.kind == 'flag' else field.placeholder}",
            f"    {field.help}",
        ]
    return "\n".join(lines)


def _is_list(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _scalar_text(field: Field, value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{field.keyword}: takes {field.placeholder}, not a {type(value).__name__}")
    return str(value).removesuffix(".0")


def _texts(field: Field, value: Any) -> list[str]:
    """A field of terms may be given several times."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if field.kind == "flag":
        if not isinstance(value, bool):
            raise TypeError(f"{field.keyword}: takes True or False, not a {type(value).__name__}")
        return [str(value).lower()]
    if field.kind == "terms" and isinstance(value, Mapping):
        return [f"{_scalar_text(field, name)}={_scalar_text(field, gain)}" for name, gain in value.items()]
    if not _is_list(value):
        return [_scalar_text(field, value)]
    items = [_scalar_text(field, item) for item in value]
    if field.kind == "terms":
        return items
    return [("x" if field.placeholder.startswith(("WxH", "COLUMNSxROWS")) else ",").join(items)]


def _encoded(keyword: str, text: str) -> bytes:
    try:
        return os.fsencode(text)
    except UnicodeError as error:
        raise ValueError(f"{keyword}: {error}") from None


def _find_field(keyword: str) -> Field:
    if keyword in NEED_FILES:
        raise ValueError(f"{keyword}: only files have layers and a Cryptomatte; give the light as the mask")
    if keyword in FIELDS:
        return FIELDS[keyword]
    if keyword in _OTHER_KEYWORDS:
        raise TypeError(f"{keyword}: belongs to the call, not to the look")
    known = [*FIELDS, *_OTHER_KEYWORDS, *_OTHER_KEYWORDS_OF_GLOW]
    hint = "; did you mean 'protect'?" if keyword == "holdout" else _core.did_you_mean(str(keyword), known)
    raise TypeError(f"there is no field {keyword!r}{hint}")


class Settings:
    """A look's settings in order, and the arrays that they name."""

    def __init__(self, look: Any, fields: Mapping[str, Any]) -> None:
        self.texts: list[tuple[str, bytes]] = []
        self.images: dict[str, Any] = {}
        self.names: list[str] = []
        stack = look if _is_list(look) else [look]
        if not stack:
            raise ValueError("look: the list is empty")
        for entry in stack:
            own = {**fields, **entry} if isinstance(entry, Mapping) else {**fields, "look": entry}
            self._add_look(own.pop("look", None))
            for keyword, value in own.items():
                field = _find_field(keyword)
                if value is not None:
                    self._add(field, value)

    def _add_look(self, name: Any) -> None:
        if name is not None and not isinstance(name, str | os.PathLike):
            raise TypeError(
                f"look: takes a name, a path, a dict or a list of them, not a {type(name).__name__}"
            )
        self.names.append("default" if name is None else os.fsdecode(name))
        self.texts.append(("look", _encoded("look", self.names[-1])))

    def _add(self, field: Field, value: Any) -> None:
        if field.kind == "image" and not isinstance(value, str | os.PathLike | Real):
            name = field.keyword if len(self.names) == 1 else f"{field.keyword} of look {len(self.names)}"
            self.images[name] = np.asarray(value, "float32") if isinstance(value, list | tuple) else value
            value = name
        self.texts += [
            (field.keyword.replace("_", "-"), _encoded(field.keyword, text)) for text in _texts(field, value)
        ]


def read_look(name: bytes) -> bytes:
    path = Path(os.fsdecode(name))
    try:
        if not path.is_file():
            raise ValueError(f"look: {path} is not a file")
        if path.stat().st_size > LARGEST_LOOK_FILE:
            raise ValueError(f"look: {path} is past the limit of {LARGEST_LOOK_FILE} bytes")
        text = path.read_bytes()
    except OSError as error:
        raise ValueError(f"look: {path}: {error.strerror}") from error
    if text.startswith(b"v/1\x01"):
        raise ValueError(f"look: {path} is an image; `glowtool looks IMAGE` prints the look that it records")
    return text
