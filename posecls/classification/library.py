"""The sample sets that a run labels poses with."""

from collections.abc import Sequence
from functools import cache

from posecls.classification.sample_index import SampleIndex
from posecls.core.samples import Samples
from posecls.core.types import PathLike
from posecls.figure.sample_sets import Sources, is_built_in, resolve_sources, sample_parts


def _indexes(sources: Sequence[PathLike], *, own: bool) -> list[SampleIndex]:
    """One for each embedding that the samples call for."""
    parts = [part for source in sources for part in sample_parts(source)]
    groups = [[part for part in parts if part.upper_body == upper_body] for upper_body in (True, False)]
    return [SampleIndex(Samples.concatenate(group), own=own) for group in groups if group]


@cache
def _built_in(names: tuple[str, ...]) -> list[SampleIndex]:
    return _indexes(names, own=False)


def load_library(sources: Sources = None) -> list[SampleIndex]:
    """The user's samples, if any, and then the built-in ones, if any."""
    named = resolve_sources(sources)
    built_in = tuple(sorted({str(source) for source in named if is_built_in(source)}))
    return [*_indexes([source for source in named if not is_built_in(source)], own=True), *_built_in(built_in)]
