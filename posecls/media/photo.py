"""Upright RGB photos from files as cameras, phones and the web leave them."""

import warnings
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageFile, ImageOps

from posecls.errors import InputError
from posecls.limits import MAX_PHOTO_PIXELS, check_file_size, check_pixels
from posecls.media.picture import RgbPicture

# Pillow's other readers include EPS, which runs Ghostscript.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "HEIF", "AVIF", "PPM")
WORKING_SIDE = 960  # pixels kept on the longer side, at least; the networks see 256 of them
_QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations that exchange width and height

pi_heif.register_heif_opener()
ImageFile.LOAD_TRUNCATED_IMAGES = True  # a download that lacks its last rows still shows the person
Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # such a photo is refused, with its name


def _open(path: Path) -> Image.Image:
    Image.init()
    return Image.open(path, formats=[name for name in FORMATS if name in Image.OPEN])


def is_still_photo(path: Path) -> bool:
    try:
        with _open(path) as image:
            return not (image.format == "GIF" and getattr(image, "is_animated", False))
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError, EOFError):
        return False


def read_photo(path: Path, side: int = WORKING_SIDE) -> RgbPicture:
    """A photo whose `size` is the upright original's, though a large one is reduced to about `side` pixels."""
    check_file_size(path, 8 * MAX_PHOTO_PIXELS)
    try:
        with _open(path) as image:
            width, height = image.size
            check_pixels(path, width, height, MAX_PHOTO_PIXELS)
            if image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS and image.format != "TIFF":
                width, height = height, width
            shrink = max(1, max(image.size) // side)
            image.draft("RGB", (max(1, image.width // shrink), max(1, image.height // shrink)))
            ImageOps.exif_transpose(image, in_place=True)
            rgb = _to_rgb(image)
            shrink = max(rgb.size) // side
            return RgbPicture(np.asarray(rgb.reduce(shrink) if shrink > 1 else rgb), (width, height))
    except Image.DecompressionBombError as error:
        raise InputError(f"{path} is above the limit of {MAX_PHOTO_PIXELS // 10**6} megapixels") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is not a photo that can be read") from error


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
