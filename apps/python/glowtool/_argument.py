"""One array of a call, in a form that the core can read or write."""

from typing import Any

import numpy as np

from . import _core
from ._libraries import Library, library_of

# The core takes these where they lie, and the next as copies in float32.
SHARED_TYPES = ("float32", "float16", "uint8", "uint16")
OTHER_FLOATS = ("float64", "bfloat16")
PICTURE_TYPES = (*SHARED_TYPES, *OTHER_FLOATS)
MATTE_TYPES = (*PICTURE_TYPES, "bool")
NUMBER_TYPES = (*MATTE_TYPES, "int8", "int16", "int32", "int64", "uint32", "uint64")


class Argument:
    """`array` is the caller's memory and has `dtype`. `shared` is what `view` shows: that, or a copy."""

    __slots__ = ("array", "dtype", "library", "shared", "stream", "view")

    def __init__(
        self,
        name: str,
        given: Any,
        types: tuple[str, ...],
        beside: "Argument | None" = None,
        will_be_written: bool = False,
    ) -> None:
        try:
            self.library: Library = library_of(given)
            self.array = self.shared = self.library.adopt(given)
            self.stream: int | None = beside.stream if beside else self.library.stream(self.array)
            if not self.library.can_share(self.array):
                self.shared = self.library.convert(self.array, self.array.dtype.name)
            exporter = self._export(beside)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        except (TypeError, BufferError, RuntimeError) as error:
            raise TypeError(f"{name}: a {type(given).__name__} is not an array that can be shared") from error
        self.view = _core.Array(name, exporter, will_be_written)
        self.dtype = self.view.dtype
        if self.dtype not in types:
            raise TypeError(f"{name}: its type {self.dtype} is not one of {', '.join(types)}")
        if self.dtype not in SHARED_TYPES:
            self.shared = self.library.convert(self.array, "float32")
            self.view = _core.Array(name, self._export(beside), will_be_written)
        if will_be_written and isinstance(self.array, np.ndarray) and not self.array.flags.writeable:
            raise ValueError(f"{name}: is read-only")

    def _export(self, beside: "Argument | None") -> object:
        # Another library has a current stream of its own, which DLPack orders before the beauty's.
        if beside and beside.library is not self.library and self.library.stream(self.shared) is not None:
            return self.shared.__dlpack__(stream=self.stream or 1)
        return self.library.export(self.shared, self.stream)

    @property
    def is_copied(self) -> bool:
        return self.shared is not self.array

    def restored(self, beauty: "Argument") -> Any:
        """What the core wrote into the copy, in this array's own type."""
        result = self.library.convert(self.shared, self.dtype)
        # A sample that gets no glow keeps all its digits.
        is_like = beauty.library is self.library and beauty.view.shape == self.view.shape
        if is_like and beauty.dtype == self.dtype == "float64":
            is_unchanged = self.shared == beauty.shared
            return self.library.namespace(result).where(is_unchanged, beauty.array, result)
        return result
