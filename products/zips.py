import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile, ZipFile

from products.errors import InputError


@contextmanager
def uploaded_archive(name: str, content: bytes) -> Iterator[ZipFile]:
    """Damage is refused by name, also where it shows only as a member is read."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            yield archive
    except BadZipFile, EOFError, OSError, RuntimeError, UnicodeError, lzma.LZMAError, zlib.error:
        raise InputError(f"{name} is damaged, encrypted or no zip archive.", "files") from None
