"""What differs between array libraries: sharing memory, finding the stream, and making a result."""

import math
import sys
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np

from . import _core
from ._layout import Shape

# DLPack's numbers for CUDA's own and managed memory, and for its default stream.
_CUDA_DEVICES = (2, 13)
_DEFAULT_STREAM = 1


# From this size in bytes, malloc gives every array new pages.
_LARGE = 30 << 20


def _large_array(strides_like: Shape, shape: Shape, dtype: str) -> Any:
    order = sorted(range(len(shape)), key=lambda axis: -(abs(strides_like[axis]) or math.inf))
    samples = _core.result_memory(math.prod(shape) * np.dtype(dtype).itemsize).view(dtype)
    return samples.reshape([shape[axis] for axis in order]).transpose(np.argsort(order))


class Library(ABC):
    @abstractmethod
    def export(self, array: Any, stream: int | None) -> object:
        """What _core.Array takes, ready for work on `stream`."""

    @abstractmethod
    def namespace(self, array: Any) -> Any:
        """The library's module."""

    @abstractmethod
    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        """With its axes in memory in the order of those of `like`."""

    def adopt(self, array: Any) -> Any:
        """The same memory, as an array that the other methods take."""
        return array

    def hand_back(self, result: Any, like: Any) -> Any:
        """A result, as the kind of array that the caller gave."""
        return result

    def can_share(self, array: Any) -> bool:
        return True

    def stream(self, array: Any) -> int | None:
        """The caller's current CUDA stream, if that can be known."""
        return None

    def convert(self, array: Any, dtype: str) -> Any:
        with np.errstate(over="ignore"):
            return array.astype(dtype)


class NumPy(Library):
    """And whatever it can view without a copy."""

    def adopt(self, array: Any) -> Any:
        if not isinstance(array, np.ndarray):
            if hasattr(array, "__dlpack__"):
                array = np.from_dlpack(array)
            else:
                array = np.asarray(array if hasattr(array, "__array_interface__") else memoryview(array))
        return array

    def hand_back(self, result: Any, like: Any) -> Any:
        if isinstance(like, np.ndarray):
            return result
        if hasattr(like, "__array_namespace__"):
            return like.__array_namespace__().from_dlpack(result)
        return memoryview(result) if isinstance(like, memoryview) else result

    def can_share(self, array: Any) -> bool:
        """DLPack has no other byte order, and no stride that splits a sample."""
        is_whole = array.flags.aligned or not any(stride % array.itemsize for stride in array.strides)
        return bool(array.dtype.isnative and is_whole)

    def export(self, array: Any, stream: int | None) -> object:
        return array

    def namespace(self, array: Any) -> Any:
        return np

    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        if like.nbytes < _LARGE:
            return np.empty_like(like, dtype=dtype, shape=shape)
        return _large_array(like.strides, shape, dtype)


class Torch(Library):
    def __init__(self) -> None:
        self.torch = sys.modules["torch"]

    def adopt(self, array: Any) -> Any:
        if array.requires_grad and self.torch.is_grad_enabled():
            raise ValueError("it requires gradients, and the glow has none; detach() it")
        return array

    def stream(self, array: Any) -> int | None:
        return self.torch.cuda.current_stream(array.device).cuda_stream if array.is_cuda else None

    def export(self, array: Any, stream: int | None) -> object:
        return self.torch.to_dlpack(array)

    def namespace(self, array: Any) -> Any:
        return self.torch

    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        if not like.is_cuda and like.nbytes >= _LARGE:
            return self.torch.from_numpy(_large_array(like.stride(), shape, dtype))
        if shape == like.shape:
            return self.torch.empty_like(like, dtype=getattr(self.torch, dtype))
        return like.new_empty(shape, dtype=getattr(self.torch, dtype))

    def convert(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(self.torch, dtype))


class Cuda(Library):
    """Any library that has arrays on CUDA and follows the array API standard."""

    def export(self, array: Any, stream: int | None) -> object:
        return array.__dlpack__(stream=stream or _DEFAULT_STREAM)

    def namespace(self, array: Any) -> Any:
        if not hasattr(array, "__array_namespace__"):
            raise TypeError(f"out: is needed, because a {type(array).__name__} cannot be made here")
        return array.__array_namespace__()

    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        library = self.namespace(like)
        return library.empty(shape, dtype=getattr(library, dtype), device=like.device)

    def convert(self, array: Any, dtype: str) -> Any:
        library = self.namespace(array)
        return library.astype(array, getattr(library, dtype))


class CuPy(Cuda):
    def stream(self, array: Any) -> int | None:
        return int(self.namespace(array).cuda.get_current_stream(array.device.id).ptr)

    def namespace(self, array: Any) -> Any:
        return sys.modules["cupy"]

    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        with like.device:
            return self.namespace(like).empty_like(like, dtype=dtype, shape=shape)

    convert = Library.convert


_HOST = NumPy()
_CUDA = Cuda()


@lru_cache(maxsize=32)
def _library_of_type(kind: type) -> Library | None:
    """A library's own array can exist only once it has been imported."""
    for module, name, library in (
        ("numpy", "ndarray", NumPy),
        ("torch", "Tensor", Torch),
        ("cupy", "ndarray", CuPy),
    ):
        if issubclass(kind, getattr(sys.modules.get(module), name, ())):
            return library()
    return None


def library_of(array: Any) -> Library:
    if library := _library_of_type(array.__class__):
        return library
    is_on_cuda = hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _CUDA_DEVICES
    return _CUDA if is_on_cuda else _HOST
