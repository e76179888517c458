"""An upright picture from which crops are cut, without converting the pixels that no crop needs."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import cv2
import numpy as np

from posecls.core.poses import Array

if TYPE_CHECKING:
    import av


class Picture(Protocol):
    @property
    def size(self) -> tuple[int, int]:
        """Width and height, as displayed."""

    def crop(self, to_picture: Array, size: tuple[int, int], *, black_border: bool = False) -> Array:
        """RGB bytes of `size`. `to_picture` is the 3 × 3 map from crop pixels to this picture's."""

    def resized(self, size: tuple[int, int]) -> Array:
        """The whole picture as RGB bytes of `size`, which the caller may draw on."""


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


class RgbPicture:
    """RGB bytes, which may be a reduced copy of a picture of `size`."""

    def __init__(self, pixels: Array, size: tuple[int, int] | None = None) -> None:
        if pixels.ndim != 3 or pixels.shape[2] != 3 or pixels.dtype != np.uint8:
            raise ValueError(f"expected height × width × 3 RGB bytes, not {pixels.dtype} of shape {pixels.shape}")
        height, width = pixels.shape[:2]
        self.pixels = pixels
        self.size = size or (width, height)
        self._to_pixels = scaling(width / self.size[0], height / self.size[1])

    def crop(self, to_picture: Array, size: tuple[int, int], *, black_border: bool = False) -> Array:
        return _warp(self.pixels, self._to_pixels @ to_picture, size, 0 if black_border else None)

    def resized(self, size: tuple[int, int]) -> Array:
        return cv2.resize(self.pixels, size, interpolation=cv2.INTER_AREA)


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

    def __init__(self, frame: av.VideoFrame, orientation: Array, pixel_aspect: float, size: tuple[int, int]) -> None:
        """`orientation` is the 2 × 2 map from displayed directions to stored ones."""
        self.size = size
        self._frame = frame
        self._orientation = orientation
        self._pixel_aspect = pixel_aspect

    def with_frame(self, frame: av.VideoFrame) -> VideoPicture:
        """Another frame of the same video."""
        return VideoPicture(frame, self._orientation, self._pixel_aspect, self.size)

    @cached_property
    def _planar(self) -> av.VideoFrame:
        return self._frame if self._frame.format.name in _PLANAR_BITS else self._frame.reformat(format="yuv444p")

    @cached_property
    def _planes(self) -> list[tuple[Array, Array]]:
        """Each plane's pixels, and the map to them from displayed pixels."""
        frame = self._planar
        depth = np.dtype(np.uint8 if _PLANAR_BITS[frame.format.name] == 8 else np.uint16)
        fitted = self._fitted(self.size)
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

    def _fitted(self, size: tuple[int, int]) -> Array:
        """The room that this frame takes in a picture of `size`, along its stored axes.

        A stream that changes shape in mid-run is fitted inside its first frame, not stretched.
        """
        first_width, first_height = np.abs(self._orientation) @ self.size
        shape = self._frame.width * self._pixel_aspect / self._frame.height / (first_width / first_height)
        return np.abs(self._orientation) @ size * (min(shape, 1), min(1 / shape, 1))

    def resized(self, size: tuple[int, int]) -> Array:
        width, height = (max(1, round(side)) for side in self._fitted(size))
        pixels: Array = self._frame.to_ndarray(width=width, height=height, format="rgb24")
        across, down = self._orientation.sum(axis=1)
        if across < 0 or down < 0:
            pixels = cv2.flip(pixels, -1 if across == down else int(across < 0))
        if not self._orientation[0, 0]:
            pixels = cv2.transpose(pixels)
        spare_width, spare_height = size[0] - pixels.shape[1], size[1] - pixels.shape[0]
        margins = (spare_height // 2, (spare_height + 1) // 2, spare_width // 2, (spare_width + 1) // 2)
        return cv2.copyMakeBorder(pixels, *margins, cv2.BORDER_CONSTANT)

    def crop(self, to_picture: Array, size: tuple[int, int], *, black_border: bool = False) -> Array:
        frame = self._planar
        unit = 2 ** (_PLANAR_BITS[frame.format.name] - 8)
        full_range = frame.color_range == _FULL_RANGE or frame.format.name.startswith("yuvj")
        black = np.array([0 if full_range else 16, 128, 128]) * unit
        borders = black.tolist() if black_border else [None] * 3
        (pixels, to_plane), *colours = self._planes
        channels = [_warp(pixels, to_plane @ to_picture, size, borders[0])]
        # Colour is cut at half the size, as video itself keeps it. Enlarging is quicker than warping.
        half = (size[0] + 1) // 2, (size[1] + 1) // 2
        from_half = to_picture @ scaling(size[0] / half[0], size[1] / half[1])
        for (pixels, to_plane), border in zip(colours, borders[1:], strict=True):
            channels.append(cv2.resize(_warp(pixels, to_plane @ from_half, half, border), size))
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
