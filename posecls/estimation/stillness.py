"""Noticing that the pixels around a person have not changed, so that their pose need not be found again."""

import cv2

from posecls.core.poses import Array
from posecls.estimation.region import Region
from posecls.media.picture import Picture

THUMBNAIL_SIDE = 64
BLOCKS_ACROSS = 16  # a block is about the size of a hand
MAX_BLOCK_CHANGE = 4  # grey levels; a new key frame of the same picture changes a block by less
MAX_REGION_OFFSET = 0.1  # of a region's side; beyond it, part of the body may be outside the thumbnail


class Stillness:
    """Compares each frame with the last one that differed, so that a slow movement adds up."""

    def __init__(self) -> None:
        self._region: Region | None = None
        self._reference: Array | None = None

    def update(self, picture: Picture, region: Region) -> bool:
        """Return whether the picture is unchanged around `region`."""
        if self._region is None or self._region.offset(region) > MAX_REGION_OFFSET:
            self._region, self._reference = region, None
        thumbnail = picture.crop(self._region.to_picture(THUMBNAIL_SIDE), (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
        if self._reference is not None:
            change = cv2.cvtColor(cv2.absdiff(thumbnail, self._reference), cv2.COLOR_RGB2GRAY)
            blocks = cv2.resize(change, (BLOCKS_ACROSS, BLOCKS_ACROSS), interpolation=cv2.INTER_AREA)
            if blocks.max() <= MAX_BLOCK_CHANGE:
                return True
        self._reference = thumbnail
        return False
