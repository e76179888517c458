"""A sheet per class that shows every photo's skeleton, and why some were set aside."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from posecls.core.cores import usable_cores
from posecls.core.errors import InputError
from posecls.media.photo import read_photo
from posecls.media.sheet import TILE, Tile, lay_out, thumbnail
from posecls.training.sorting import Verdict

COLUMNS = 8
PHOTOS_PER_SHEET = 160  # a longer sheet is slow to open
CASE_TILES = 4  # a photo set aside, and up to three neighbours


def review_sheets(verdicts: Sequence[Verdict], jobs: int | None) -> dict[str, bytes]:
    """JPEG files by name."""
    by_key = {verdict.photo.key: verdict for verdict in verdicts}
    pages: dict[str, list[Verdict]] = {}
    for label in sorted({verdict.photo.label for verdict in verdicts}):
        own = sorted((one for one in verdicts if one.photo.label == label), key=lambda one: not one.reason)
        for page, first in enumerate(range(0, len(own), PHOTOS_PER_SHEET), 1):
            pages[f"{label}.jpg" if page == 1 else f"{label}.page{page}.jpg"] = own[first : first + PHOTOS_PER_SHEET]

    def sheet(page: list[Verdict]) -> bytes:
        label = page[0].photo.label
        aside: list[Tile | None] = []
        for verdict in (one for one in page if one.reason):
            case = [_tile(verdict, verdict.photo.name, verdict.reason, alert=True)]
            case += [_tile(by_key[key], key, "its neighbour") for key in verdict.neighbours]
            aside += case + [None] * (-len(case) % CASE_TILES)
        kept = [_tile(verdict, verdict.photo.name) for verdict in page if not verdict.reason]
        blocks: list[str | Sequence[Tile | None]] = [f"{label}: set aside", aside] if aside else []
        return lay_out([*blocks, f"{label}: {len(kept)} kept", kept], COLUMNS)

    with ThreadPoolExecutor(usable_cores(jobs)) as pool:
        return dict(zip(pages, pool.map(sheet, pages.values()), strict=True))


def _tile(verdict: Verdict, caption: str, note: str = "", *, alert: bool = False) -> Tile:
    try:
        pixels = thumbnail(read_photo(verdict.photo.path, TILE), verdict.points)
    except (InputError, OSError):
        pixels = None
    return Tile(pixels, caption, note, alert)
