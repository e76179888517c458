"""Captioned tiles laid out as one picture."""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from posecls.core.marks import REVIEW_SHEET, mark_of
from posecls.core.poses import Array
from posecls.core.words import printable
from posecls.media.picture import Picture
from posecls.media.skeleton_drawing import draw_skeleton

TILE = 200  # pixels
CAPTION = 36
GAP = 8
HEADING = 32
PAPER, INK, FAINT, ALERT = (250, 250, 248), (28, 30, 34), (232, 232, 230), (200, 40, 40)


class Tile(NamedTuple):
    pixels: Array | None
    caption: str
    note: str = ""
    alert: bool = False


@cache
def font(size: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    """DejaVu, which covers most alphabets and comes with matplotlib; found without the cost of importing that."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(folder / f"DejaVuSans{'-Bold' * bold}.ttf", size, layout_engine=ImageFont.Layout.BASIC)


def thumbnail(picture: Picture, points: Array | None) -> Array:
    """The picture fitted to a tile, with its skeleton."""
    scale = TILE / max(picture.size)
    width, height = (max(1, round(side * scale)) for side in picture.size)
    pixels = picture.resized((width, height))
    if points is not None:
        draw_skeleton(pixels, points[:, :2] * scale)
    return pixels


def skeleton_alone(points: Array) -> Array:
    """A tile with a skeleton fitted to it."""
    flat = points[:, :2]
    low, high = np.nanmin(flat, axis=0), np.nanmax(flat, axis=0)
    pixels = np.full((TILE, TILE, 3), 60, np.uint8)
    draw_skeleton(pixels, (flat - (low + high) / 2) * 0.85 * TILE / max((high - low).max(), 1e-9) + TILE / 2)
    return pixels


def lay_out(
    blocks: Sequence[str | Sequence[Tile | None]], columns: int, image_format: str = "jpeg", kind: str = REVIEW_SHEET
) -> bytes:
    """A string is a heading; tiles fill rows of `columns`, and None leaves a gap."""
    rows = [
        row
        for block in blocks
        for row in (
            [block]
            if isinstance(block, str)
            else [block[first : first + columns] for first in range(0, len(block), columns)]
        )
    ]
    heights = [HEADING if isinstance(row, str) else TILE + CAPTION + GAP for row in rows]
    sheet = Image.new("RGB", (GAP + columns * (TILE + GAP), sum(heights) + GAP), PAPER)
    pen = ImageDraw.Draw(sheet)
    for row, top in zip(rows, np.cumsum([GAP, *heights]).tolist(), strict=False):
        if isinstance(row, str):
            pen.text((GAP, top + 4), printable(row), INK, font(17, bold=True))
            continue
        for column, tile in enumerate(row):
            if tile is None:
                continue
            left = GAP + column * (TILE + GAP)
            box = (left, top, left + TILE - 1, top + TILE - 1)
            pen.rectangle(box, FAINT)
            if tile.pixels is not None:
                height, width = tile.pixels.shape[:2]
                sheet.paste(Image.fromarray(tile.pixels), (left + (TILE - width) // 2, top + (TILE - height) // 2))
            if tile.alert:
                pen.rectangle(box, outline=ALERT, width=4)
            for line, text in enumerate(filter(None, (tile.caption, tile.note))):
                pen.text((left, top + TILE + 3 + 15 * line), _fitted(text), ALERT if tile.alert else INK, font(11))
    content = io.BytesIO()
    sheet.save(content, image_format, quality=85, **marked(kind))
    return content.getvalue()


def marked(kind: str) -> dict[str, Any]:
    """The options with which Pillow puts our mark into a JPEG or a PNG."""
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", mark_of(kind))
    return {"comment": mark_of(kind), "pnginfo": text}


def _fitted(text: str, letters: int = 32) -> str:
    text = printable(text)
    return text if len(text) <= letters else f"{text[: letters // 2]}…{text[1 - letters // 2 :]}"
