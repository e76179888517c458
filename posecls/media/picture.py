"""An upright picture from which crops are cut, without converting the pixels that no crop needs."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import cv2
import numpy as np

from posecls.poses import Array

if TYPE_CHECKING:
    import av


class Picture(Protocol):
    @property
    def size(self) -> tuple[int, int]:
        """Width and height, as displayed."""

    def crop(self, to_picture: Array, size: tuple[int, int], *, black_border: bool = False) -> Array:
        """RGB bytes of `size`. `to_picture` is the 3 × 3 map from crop pixels to this picture's."""


def _warp(pixels: Array, to_pixels: Array, size: tuple[int, int], border: float | None) -> Array:
    return cv2.warpAffine(
        pixels,
        to_pixels[:2],
        size,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE if border is None else cv2.BORDER_CONSTANT,
        borderValue=(border or 0,),
    )


def scaling(x: float, y: float) -> Array:
    """The map that multiplies sizes by x and y, with the pixels' outer edges kept in place."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def resized(picture: Picture, size: tuple[int, int]) -> Array:
    """The whole picture as RGB bytes of `size`."""
    return picture.crop(scaling(picture.size[0] / size[0], picture.size[1] / size[1]), size)


class RgbPicture:
    """RGB bytes, which may be a reduced copy of a picture of `size`."""

    def __init__(self, pixels: Array, size: tuple[int, int] | None = None) -> None:
        if pixels.ndim != 3 or pixels.shape[2] != 3 or pixels.dtype != np.uint8:
            raise ValueError(
                f"expected height × width × 3 RGB bytes, not {pixels.dtype} of shape {pixels.shape}"
            )
        height, width = pixels.shape[:2]
        self.pixels = pixels
        self.size = size or (width, height)
        self._to_pixels = scaling(width / self.size[0], height / self.size[1])

    def crop(self, to_picture: Array, size: tuple[int, int], *, black_border: bool = False) -> Array:
        return _warp(self.pixels, self._to_pixels @ to_picture, size, 0 if black_border else None)


_PLANAR_BITS = {
    f"{family}{layout}p{suffix}": bits
    for family, suffix, bits in [("yuv", "", 8), ("yuvj", "", 8), ("yuv", "10le", 10)]
    for layout in ("420", "422", "444")
}
# The shares of red and blue in luma, by FFmpeg's AVColorSpace. Untagged video is read as BT.601, as FFmpeg does.
_LUMA_SHARES = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
_BT601_SHARES = (0.299, 0.114)
_FULL_RANGE = 2


class VideoPicture:
    """A decoded frame. Rotation, pixel shape and colour conversion are applied to each crop alone."""

    def __init__(
        self, frame: av.VideoFrame, orientation: Array, pixel_aspect: float, size: tuple[int, int]
    ) -> None:
        """`orientation` is the 2 × 2 map from displayed directions to stored ones."""
        self.size = size
        self._frame = frame
        self._orientation = orientation
        self._pixel_aspect = pixel_aspect

    @cached_property
    def _planar(self) -> av.VideoFrame:
        return (
            self._frame if self._frame.format.name in _PLANAR_BITS else self._frame.reformat(format="yuv444p")
        )

    @cached_property
    def _planes(self) -> list[tuple[Array, Array]]:
        """Each plane's pixels, and the map to them from displayed pixels."""
        frame = self._planar
        depth = np.dtype(np.uint8 if _PLANAR_BITS[frame.format.name] == 8 else np.uint16)
        stored_size = np.abs(self._orientation) @ self.size
        # A stream that changes shape in mid-run is fitted inside its first frame, not stretched.
        shape = (frame.width / frame.height) / (stored_size[0] / stored_size[1]) * self._pixel_aspect
        fitted = stored_size * (min(shape, 1), min(1 / shape, 1))
        planes = []
        for plane in frame.planes:
            pixels = np.ndarray(
                (plane.height, plane.width),
                depth,
                memoryview(plane),
                strides=(plane.line_size, depth.itemsize),
            )
            plane_size = np.array([plane.width, plane.height])
            to_plane = np.eye(3)
            to_plane[:2, :2] = (plane_size / fitted)[:, None] * self._orientation
            to_plane[:2, 2] = (plane_size - 1) / 2 - to_plane[:2, :2] @ ((np.array(self.size) - 1) / 2)
            planes.append((pixels, to_plane))
        return planes

    def crop(self, to_picture: Array, size: tuple[int, int], *, black_border: bool = False) -> Array:
        frame = self._planar
        unit = 2 ** (_PLANAR_BITS[frame.format.name] - 8)
        full_range = frame.color_range == _FULL_RANGE or frame.format.name.startswith("yuvj")
        black = np.array([0 if full_range else 16, 128, 128]) * unit
        channels = [
            _warp(pixels, to_plane @ to_picture, size, float(level) if black_border else None)
            for (pixels, to_plane), level in zip(self._planes, black, strict=True)
        ]
        red, blue = _LUMA_SHARES.get(frame.colorspace, _BT601_SHARES)
        green = 1 - red - blue
        to_rgb = np.array(
            [
                [1, 0, 2 * (1 - red)],
                [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
                [1, 2 * (1 - blue), 0],
            ]
        )
        to_rgb *= np.array([1, 1, 1] if full_range else [255 / 219, 255 / 224, 255 / 224]) / unit
        rgb = cv2.transform(cv2.merge(channels), np.column_stack([to_rgb, -to_rgb @ black]))
        return rgb if unit == 1 else cv2.convertScaleAbs(rgb)
