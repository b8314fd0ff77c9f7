"""The file format: a version, compressed JSON and raw arrays. Reading never runs code from the file."""

import json
import math
import struct
import zlib
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np

from metamodels.errors import DataError

MAGIC = b"SLASSY\r\n"
VERSION = 1
HEADER = struct.Struct("<8sIQ")
LARGEST = 1 << 30
DTYPES = ("<f8", "<f4", "<i8", "<i4", "<i2", "|i1", "<u8", "<u4", "<u2", "|u1", "|b1")

_classes: dict[str, type] = {}
_kinds: dict[type, str] = {}


def stored[T](kind: str) -> Callable[[type[T]], type[T]]:
    """Let a dataclass be stored. `kind` and its field names become part of the file format.

    Fields may hold numbers, text, None, arrays, other stored classes, and tuples, lists or dicts of those.
    """

    def register(cls: type[T]) -> type[T]:
        _classes[kind], _kinds[cls] = cls, kind
        return cls

    return register


def pack(value: object) -> bytes:
    arrays = bytearray()

    def encode(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            if item.dtype.str not in DTYPES:
                raise TypeError(f"Arrays of {item.dtype} cannot be stored.")
            start = len(arrays)
            arrays.extend(item.tobytes())
            return {"array": [item.dtype.str, item.shape, start]}
        if isinstance(item, np.generic):
            return item.item()
        if type(item) in _kinds:
            return {_kinds[type(item)]: {f.name: encode(getattr(item, f.name)) for f in fields(item)}}
        if isinstance(item, dict):
            return {"dict": [[key, encode(entry)] for key, entry in item.items()]}
        if isinstance(item, tuple):
            return {"tuple": [encode(entry) for entry in item]}
        return [encode(entry) for entry in item] if isinstance(item, list) else item

    text = json.dumps(encode(value), separators=(",", ":")).encode()
    return HEADER.pack(MAGIC, VERSION, len(text)) + zlib.compress(text + arrays, 1)


def unpack[T](data: bytes, expected: type[T]) -> T:
    if len(data) < HEADER.size or bytes(data[: len(MAGIC)]) != MAGIC:
        raise DataError("This is not a SLASSY metamodel file.")
    _, version, length = HEADER.unpack_from(data)
    if version > VERSION:
        raise DataError("This metamodel was saved by a newer release of SLASSY. Upgrade to open it.")
    try:
        inflater = zlib.decompressobj()
        body = inflater.decompress(data[HEADER.size :], LARGEST)
        value = _decode(json.loads(body[:length]), memoryview(body)[length:]) if inflater.eof else None
    except zlib.error, ValueError, TypeError, LookupError, OverflowError, RecursionError:
        value = None
    if not isinstance(value, expected):
        raise DataError("This metamodel file is damaged or incomplete.")
    return value


def _decode(item: Any, arrays: memoryview) -> Any:
    if isinstance(item, list):
        return [_decode(entry, arrays) for entry in item]
    if not isinstance(item, dict):
        return item
    ((kind, content),) = item.items()
    if kind == "array":
        dtype, shape, start = content
        flat = np.frombuffer(arrays, DTYPES[DTYPES.index(dtype)], math.prod(shape), start)
        return flat.reshape(shape).copy()
    if kind == "dict":
        return {key: _decode(entry, arrays) for key, entry in content}
    if kind == "tuple":
        return tuple(_decode(content, arrays))
    return _classes[kind](**{name: _decode(entry, arrays) for name, entry in dict(content).items()})
