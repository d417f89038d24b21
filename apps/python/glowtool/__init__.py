"""Glow for images in NumPy, PyTorch or CuPy arrays, on the CPU or on CUDA.

result = glowtool.glow(beauty, mask, look="neon", strength=2)
neon = glowtool.Glow(look="neon", strength=2)  # prepared once, for many frames
neon(frames, out=frames)
"""

from __future__ import annotations

import operator
import warnings
from functools import cache, lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core
from ._argument import MATTE_TYPES, NUMBER_TYPES, PICTURE_TYPES, SHARED_TYPES, Argument
from ._layout import Layout, layout_beside, layout_of_beauty, layout_of_picture
from ._settings import Settings, describe_fields, read_look

if TYPE_CHECKING:
    from typing import Unpack

    from ._fields import Fields, Look

__all__ = ["Glow", "GlowWarning", "glow", "looks"]
__version__ = _core.version

_Array = TypeVar("_Array")


class GlowWarning(UserWarning):
    """Something that may not be what was meant, such as a source that is all black."""


def looks() -> dict[str, str]:
    """The built-in looks, each with its description."""
    return dict(_builtin_looks())


_builtin_looks = cache(_core.looks)


def _whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name}: takes a whole number, not a {type(value).__name__}")
    if not lowest <= value <= highest:
        raise ValueError(f"{name}: {value} is not from {lowest} to {highest}")
    return operator.index(value)


def _name(name: str, value: Any) -> str | None:
    if value is not None and not isinstance(value, str):
        raise TypeError(f"{name}: takes a name, not a {type(value).__name__}")
    return value and value.encode(errors="replace").decode()


def _new_renderer(
    texts: tuple[tuple[str, bytes], ...], space: str, view: str, exposure: float, threads: int
) -> _core.Renderer:
    renderer = _core.Renderer(texts, read_look, threads)
    renderer.set_colour(space, view, exposure)
    return renderer


# So that glow() in a loop costs no more than a Glow. Only looks with no file and no array are kept.
_kept_renderer = lru_cache(maxsize=8)(_new_renderer)


class Glow:
    """A look that is prepared once, and then applied any number of times, from any number of threads.

    Parameters
    ----------
    look : str, path, dict or list
        A built-in look or a look file. A list is a stack, and a dict in it has a look and fields of its own.
    colorspace : str
        That of the beauty, where floats are not linear or integers are not sRGB.
    view : agx|neutral
        A tone mapping, for a result of integers.
    exposure : float
        In stops, for a result of integers.
    threads : int
        By default, one for each core.
    **fields
        These change the look, or each look of a stack.
    """

    def __init__(
        self,
        look: Look = "default",
        *,
        colorspace: str | None = None,
        view: str | None = None,
        exposure: float = 0,
        threads: int | None = None,
        **fields: Unpack[Fields],
    ) -> None:
        self._prepare(look, colorspace, view, exposure, threads, fields)

    def _prepare(self, look: Any, space: Any, view: Any, exposure: Any, threads: Any, fields: Any) -> None:
        self._recipe = (look, space, view, exposure, threads, fields)
        if not isinstance(exposure, Real):
            raise TypeError(f"exposure: takes a number, not a {type(exposure).__name__}")
        if not abs(float(exposure)) <= 32:
            raise ValueError(f"exposure: {exposure} is not from -32 to 32")
        settings = Settings(look, fields)
        can_be_kept = not settings.images and all(name in _builtin_looks() for name in settings.names)
        self._renderer = (_kept_renderer if can_be_kept else _new_renderer)(
            tuple(settings.texts),
            _name("colorspace", space) or "",
            _name("view", view) or "",
            float(exposure),
            0 if threads is None else _whole_number("threads", threads, 1, 1024),
        )
        for name, array in settings.images.items():
            image = Argument(name, array, MATTE_TYPES)
            axes = layout_of_picture(name, image.view.shape).axes
            self._renderer.add_image(name, (image.view, axes), image.stream)
        self._is_padded = self._renderer.is_padded
        self._mask_types = NUMBER_TYPES if self._renderer.picks_objects else MATTE_TYPES
        for message in self._renderer.warnings:
            warnings.warn(message, GlowWarning, stacklevel=3)

    # A worker that is spawned, not forked, prepares its own.
    def __getstate__(self) -> tuple[Any, ...]:
        return self._recipe

    def __setstate__(self, recipe: tuple[Any, ...]) -> None:
        self._prepare(*recipe)

    def __call__(
        self,
        beauty: _Array,
        mask: object = None,
        *,
        out: _Array | None = None,
        depth: object = None,
        protect: object = None,
        layout: str | None = None,
        frame: int | None = None,
    ) -> _Array:
        """Give `beauty` with its glow, as an array of the same kind, shape, type and device.

        Parameters
        ----------
        beauty : array
            Height × width, with 1 to 4 channels last or first, and an optional batch in front.
        mask : array
            Emitted light, or a matte on the beauty. Without one, what is bright glows.
        out : array
            Takes the result, and is returned. It may be the beauty, or have another type or layout.
        depth : array
            The distance of each pixel, for `depth_range` and `perspective`.
        protect : array
            A holdout matte: the glow is held back where it is 1.
        layout : HW|HWC|CHW|NHW|NHWC|NCHW
            The beauty's axes, where its shape leaves a doubt.
        frame : int
            For an animated look. A batch counts up from it.
        """
        result: _Array = self._apply(beauty, mask, out, depth, protect, layout, frame)
        return result

    def _apply(
        self, given: Any, mask: Any, out: Any, depth: Any, protect: Any, layout: Any, frame: Any
    ) -> Any:
        beauty = Argument("beauty", given, PICTURE_TYPES)
        own = layout_of_beauty(beauty.view.shape, _name("layout", layout))
        # They hold the memory of the inputs until the work is done or queued.
        passes = (
            _pass("mask", mask, self._mask_types, beauty, own),
            _pass("depth", depth, NUMBER_TYPES, beauty, own),
            _pass("protect", protect, MATTE_TYPES, beauty, own),
        )
        number = None if frame is None else _whole_number("frame", frame, -(2**31), 2**31 - 1)
        images = _whole_number("beauty: the size of its batch", own.images, 0, 2**31 - 1)
        inputs = _core.Inputs((beauty.view, own.axes), *passes, images, number, beauty.stream)
        if self._is_padded and images > 0:
            height, width = self._renderer.output_size(inputs)
            own = own._replace(height=height, width=width)

        if out is None:
            dtype = beauty.dtype if beauty.dtype in SHARED_TYPES else "float32"
            result = Argument(
                "out", beauty.library.empty(beauty.shared, own.shape, dtype), SHARED_TYPES, beauty
            )
            result.dtype = beauty.dtype
        else:
            result = Argument("out", out, PICTURE_TYPES, beauty, will_be_written=True)
            own = layout_beside("out", result.view.shape, own)
        messages = self._renderer.render(inputs, (result.view, own.axes)) if images > 0 else []

        if out is None:
            made = result.shared if beauty.dtype in SHARED_TYPES else result.restored(beauty)
            out = beauty.library.hand_back(made, given)
        elif result.is_copied:
            result.array[...] = result.restored(beauty)
        for message in messages:
            warnings.warn(message, GlowWarning, stacklevel=3)
        return out


def _pass(
    name: str, given: Any, types: tuple[str, ...], beauty: Argument, layout: Layout
) -> tuple[_core.Array, str] | None:
    if given is None:
        return None
    view = Argument(name, given, types, beauty).view
    return view, layout_beside(name, view.shape, layout).axes


def glow(
    beauty: _Array,
    mask: object = None,
    *,
    look: Look = "default",
    out: _Array | None = None,
    depth: object = None,
    protect: object = None,
    layout: str | None = None,
    frame: int | None = None,
    colorspace: str | None = None,
    view: str | None = None,
    exposure: float = 0,
    threads: int | None = None,
    **fields: Unpack[Fields],
) -> _Array:
    """Give `beauty` with its glow, as an array of the same kind, shape, type and device.

    It takes the arguments of `Glow` and of `Glow.__call__`, and these fields.
    """
    prepared = Glow.__new__(Glow)
    prepared._prepare(look, colorspace, view, exposure, threads, fields)
    result: _Array = prepared._apply(beauty, mask, out, depth, protect, layout, frame)
    return result


for _documented in (Glow, glow):
    _documented.__doc__ = (_documented.__doc__ or "").replace("\n    ", "\n") + describe_fields()
