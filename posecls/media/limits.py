"""The stated limits on pictures, checked before any pixel is decoded."""

from posecls.core.errors import InputError

MAX_FRAME_PIXELS = 40_000_000  # 8K video has 35 million
MAX_PHOTO_PIXELS = 250_000_000  # phones reach 200 million


def check_pixels(name: object, width: int, height: int, limit: int) -> None:
    if width * height > limit:
        raise InputError(f"{name} is above the limit of {limit // 10**6} megapixels: it is {width} × {height}")
