"""The samples that each moment of a recording is nearest to."""

from dataclasses import dataclass
from pathlib import Path

from posecls.core.poses import Array
from posecls.core.samples import Samples


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Your own samples, as they judge a few moments of each second.

    Attributes:
        time: (n,) seconds.
        votes: (n, classes) shares of the vote, in the order of `samples.classes`.
        rows: (n, k) of the `samples`, the nearest first.
        distances: (n, k) to those.
        folders: Those that the samples were read from.
    """

    time: Array
    votes: Array
    rows: Array
    distances: Array
    samples: Samples
    folders: tuple[Path, ...]
