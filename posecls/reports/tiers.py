"""Measures as named stretches of time, for ELAN and for the page."""

from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from posecls.core.marks import mark_of
from posecls.core.measures import Measures, PersonMeasures
from posecls.core.types import PathLike
from posecls.io.outputs import Output
from posecls.io.writing import written_whole

Tier = list[tuple[float, float, str]]


def tiers_of(measures: Measures) -> dict[str, Tier]:
    tiers = {"shots": [(*shot, str(number)) for number, shot in enumerate(measures.shots, 1)]} if measures.shots else {}
    for one in measures.people:
        gestures = one.gestures or []
        own = {
            "gestures": [(it.start, it.end, f"{it.hand}: {it.gesture}" if it.gesture else it.hand) for it in gestures],
            "gesture_strokes": [(*stroke, "stroke") for it in gestures for stroke in it.strokes],
            "gesture_holds": [(*hold, "hold") for it in gestures for hold in it.holds],
        }
        own |= {name: _runs(one, name) for name in one.classes if name in one.series}
        tiers |= {f"{name}@{one.person}": tier for name, tier in own.items()}
    return tiers


def _runs(one: PersonMeasures, name: str) -> Tier:
    edges = np.append(one.poses.time, max(one.poses.seconds, one.poses.time[-1])).tolist()
    runs = ((label, list(rows)) for label, rows in groupby(range(len(one.poses)), key=one.series[name].__getitem__))
    return [(edges[rows[0]], edges[rows[-1] + 1], str(label)) for label, rows in runs if label is not None]


def write_elan(path: PathLike, measures: Measures) -> None:
    from pympi import Eaf

    document = Eaf(author=mark_of(Output.ELAN))
    document.remove_tier("default")
    if measures.shots:
        source = Path(measures.input).resolve()
        # ELAN takes what follows "file://" as the path, without decoding it.
        document.add_linked_file(unquote(source.as_uri()), mimetype="video/*")
    for name, tier in tiers_of(measures).items():
        document.add_tier(name, part=name.partition("@")[2] or None)
        for start, end, words in tier:
            if round(1000 * end) > round(1000 * start):
                document.add_annotation(name, round(1000 * start), round(1000 * end), words)
    with written_whole(path) as scratch:
        document.to_file(str(scratch))
