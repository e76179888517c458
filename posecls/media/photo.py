"""Upright RGB photos from files as cameras, phones and the web leave them."""

import struct
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import BinaryIO

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from posecls.core.errors import InputError
from posecls.media.limits import MAX_PHOTO_PIXELS, check_pixels
from posecls.media.picture import RgbPicture

# `Image.open` refuses a phone's largest photos, so the two formats that they come in are opened by their own classes.
_LARGE_FORMATS = (JpegImageFile, PngImageFile)
_OTHER_FORMATS = ("WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM")  # Pillow also reads EPS, by running Ghostscript
WORKING_SIDE = 960  # pixels kept on the longer side, at least; the networks see 256 of them
_QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations that exchange width and height
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, TypeError, struct.error)
_TRUNCATION_SETTING = Lock()


def _open(file: BinaryIO) -> ImageFile.ImageFile:
    """Read a photo's header, without registering HEIC or lifting the pixel limit for the whole program."""
    for reader in _LARGE_FORMATS:
        file.seek(0)
        with suppress(SyntaxError):  # how a reader says that the format is not its own
            return reader(file)
    with suppress(UnidentifiedImageError):
        return Image.open(file, formats=_OTHER_FORMATS)
    file.seek(0)
    if not pi_heif.is_supported(file):
        raise ValueError("no known format")
    return pi_heif.HeifImageFile(file)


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
            image = _decode(file, side)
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


def _decode(file: BinaryIO, side: int) -> Image.Image:
    """Decode a photo, at a reduced size if it is a JPEG. A download that lacks its last rows still shows the person."""

    def decode() -> Image.Image:
        image = _open(file)
        shrink = max(1, max(image.size) // side)
        if image.format == "JPEG":
            image.draft("RGB", (max(1, image.width // shrink), max(1, image.height // shrink)))
        image.load()
        return image

    try:
        return decode()
    except OSError as error:
        if "truncated" not in str(error).lower():
            raise
    # Pillow has only a global setting for this, so it is changed for as short a time as possible.
    with _TRUNCATION_SETTING:
        usual, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, True
        try:
            return decode()
        finally:
            ImageFile.LOAD_TRUNCATED_IMAGES = usual


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
