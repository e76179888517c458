"""Upright RGB photos from files as cameras, phones and the web leave them."""

import io
import struct
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageFile, ImageOps

from posecls.core.errors import InputError
from posecls.media.limits import MAX_PHOTO_PIXELS, check_pixels
from posecls.media.picture import RgbPicture

# Pillow's other readers include EPS, which runs Ghostscript.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM")
WORKING_SIDE = 960  # pixels kept on the longer side, at least; the networks see 256 of them
_QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations that exchange width and height
_END_OF_JPEG = b"\xff\xd9"
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, TypeError, struct.error)


def _open(file: BinaryIO) -> ImageFile.ImageFile:
    """As `Image.open`, whose pixel limit and list of formats could be changed only for the whole program."""
    Image.init()
    start = file.read(16)
    readers = [
        *(Image.OPEN[name] for name in FORMATS if name in Image.OPEN),
        (pi_heif.HeifImageFile, pi_heif.is_supported),
    ]
    for reader, accepts in readers:
        if accepts and accepts(start) is True:
            file.seek(0)
            with suppress(SyntaxError):  # AVIF and HEIC can begin alike
                return reader(file, "")
    raise ValueError("no known format")


def is_still_photo(path: Path) -> bool:
    try:
        with path.open("rb") as file, _open(file) as image:
            return not (image.format == "GIF" and getattr(image, "is_animated", False))
    except Image.DecompressionBombError:
        return True
    except _UNREADABLE:
        return False


def read_photo(path: Path, side: int = WORKING_SIDE) -> RgbPicture:
    """A photo whose `size` is the upright original's, though a large one is reduced to about `side` pixels."""
    try:
        with path.open("rb") as file, _open(file) as opened:
            width, height = opened.size
            check_pixels(path, width, height, MAX_PHOTO_PIXELS)
            turned = opened.format == "TIFF"  # its size is upright already
            image = _loaded(opened, path, shrink=max(1, max(opened.size) // side))
            if image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS and not turned:
                width, height = height, width
            ImageOps.exif_transpose(image, in_place=True)
            rgb = _to_rgb(image)
            shrink = max(rgb.size) // side
            return RgbPicture(np.asarray(rgb.reduce(shrink) if shrink > 1 else rgb), (width, height))
    except Image.DecompressionBombError as error:
        raise InputError(f"{path} is above the limit that Pillow sets for its format") from error
    except _UNREADABLE as error:
        raise InputError(f"{path} is not a photo that can be read") from error


def _loaded(image: ImageFile.ImageFile, path: Path, shrink: int) -> Image.Image:
    """A download that lacks its last rows still shows the person."""
    if image.format in ("JPEG", "MPO"):
        image = _open(io.BytesIO(path.read_bytes() + _END_OF_JPEG))
        image.draft("RGB", (max(1, image.width // shrink), max(1, image.height // shrink)))
    try:
        image.load()
    except OSError as error:
        if "truncated" not in str(error).lower():
            raise
        image.tile = []  # keep the rows that were decoded
    return image


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
