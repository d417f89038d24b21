"""Which axes of an array are its batch (N), rows (H), columns (W) and channels (C)."""

from functools import lru_cache
from typing import NamedTuple

Shape = tuple[int, ...]

LAYOUTS = ("HW", "HWC", "CHW", "NHW", "NHWC", "NCHW")
MOST_CHANNELS = 4


class Layout(NamedTuple):
    axes: str
    images: int
    height: int
    width: int
    channels: int

    @staticmethod
    def of(axes: str, shape: Shape) -> "Layout":
        sizes = dict(zip(axes, shape, strict=True))
        return Layout(axes, sizes.get("N", 1), sizes["H"], sizes["W"], sizes.get("C", 1))

    @property
    def shape(self) -> Shape:
        sizes = {"N": self.images, "H": self.height, "W": self.width, "C": self.channels}
        return tuple(sizes[axis] for axis in self.axes)

    @property
    def has_few_channels(self) -> bool:
        return 1 <= self.channels <= MOST_CHANNELS


def _readings(shape: Shape, layouts: tuple[str, ...]) -> list[Layout]:
    readings = (Layout.of(axes, shape) for axes in layouts if len(axes) == len(shape))
    return [reading for reading in readings if reading.has_few_channels]


@lru_cache(maxsize=64)
def layout_of_beauty(shape: Shape, stated: str | None) -> Layout:
    """A stated layout holds with a batch in front of it too."""
    if stated is not None and stated.upper() not in LAYOUTS:
        raise ValueError(f"layout: {stated!r} is not one of {', '.join(LAYOUTS)}")
    layouts = (stated.upper(), f"N{stated.upper()}") if stated else ("HW", "HWC", "CHW", "NHWC", "NCHW")
    readings = _readings(shape, tuple(axes for axes in layouts if axes in LAYOUTS))
    if not readings:
        wanted = f"the layout {stated}" if stated else "height × width, with an optional batch in front"
        hint = '; for a batch of grey images say layout="NHW"' if len(shape) == 3 and not stated else ""
        raise ValueError(f"beauty: its shape {shape} is not {wanted} and 1 to 4 channels{hint}")
    # One or two rows are far likelier than a grey picture of at most four columns.
    if len(readings) > 1 and readings[1].channels >= 3:
        raise ValueError(
            f'beauty: its shape {shape} could have its channels last or first; say layout="HWC" or "CHW"'
        )
    if readings[0].height == 0 or readings[0].width == 0:
        raise ValueError(f"beauty: its shape {shape} holds no pixels")
    return readings[0]


@lru_cache(maxsize=64)
def layout_beside(name: str, shape: Shape, beauty: Layout) -> Layout:
    """Of an array that has the beauty's size, in any layout. One input may serve a whole batch."""
    could_be_colour = name == "mask" and beauty.axes == "NCHW" and beauty.images in (3, 4)
    if could_be_colour and shape == (beauty.images, beauty.height, beauty.width):
        raise ValueError(
            f"mask: its shape {shape} could be one colour image or a grey one for each of the batch; "
            "give it as mask[None] or mask[:, None]"
        )
    for reading in _readings(shape, (beauty.axes, "NHW", *LAYOUTS)):
        is_shared = reading.images == 1 and name != "out"
        is_as_many = reading.images == beauty.images or is_shared
        if is_as_many and (reading.height, reading.width) == (beauty.height, beauty.width):
            return reading
    batch = f"a batch of {beauty.images}, each " if "N" in beauty.axes else ""
    raise ValueError(
        f"{name}: its shape {shape} is not {batch}{beauty.height} × {beauty.width} with 1 to 4 channels"
    )


def layout_of_picture(name: str, shape: Shape) -> Layout:
    """Of a kernel, an aperture or dirt. Channels are last wherever they could be."""
    readings = _readings(shape, ("HW", "HWC", "CHW"))
    if not readings or 0 in shape:
        raise ValueError(f"{name}: its shape {shape} is not height × width with 1 to 4 channels")
    return readings[0]
