"""Fit the scorer again without each kind of evidence, or count without each rule, and print what that costs.

Every recording is counted by trees that never saw its source. It takes about a minute a row.
"""

from unittest.mock import patch

from fit_scorer import fitting_for, options
from labelled import Clip, Counted, print_figures, scores
from scorer_fitting.stages import Trial

from posecls.core.cores import one_core_arithmetic

EVIDENCE = {
    "period and clarity": "clarity share_of_clarity share_of_period rhythm_once rhythm_twice rhythm_long",
    "straightness": "detour wavering overshoot ends_elsewhere least_detour_beside most_detour_beside walked zoomed",
    "fit to the library": "cost set_cost explained set_explained pose_misfit oddness depth off_the_set cost_over_rival",
    "everyday movements": "everyday set_everyday",
}
RULES = {
    "links between like swings": ("posecls.counting.sequence.LINK_WEIGHT", 0.0),
    "reading a run from its other extreme": (
        "posecls.counting.sequence.Sequences._other_reading",
        lambda self, *_: _[0][:0].astype(int),
    ),
    "counting each side": ("posecls.counting.sets.each_side", lambda _, rows, __: (rows, 0 * rows[:, 0])),
}


def counts(trials: list[Trial]) -> dict[Clip, Counted]:
    videos = [trial for trial in trials if trial.library == "whole" and trial.example.clip.path.suffix != ".npy"]
    return {
        trial.example.clip: Counted(trial.example.clip, [(one.name, len(one.rows)) for one in trial.sets()])
        for trial in videos
        if not trial.example.invented
    }


def report(name: str, results: dict, full: dict) -> None:
    listed = scores([one for one in results.values() if one.clip.kind == "listed"])
    lost = {clip.source for clip, one in results.items() if one.error and not full[clip].error}
    false = sum(bool(one.sets) for one in results.values() if one.clip.kind == "negative")
    print_figures(
        name, {key: listed[key] for key in ("exact", "named")} | {"false_sets": false, "sources_hurt": len(lost)}
    )


if __name__ == "__main__":
    with one_core_arithmetic():
        fitting = fitting_for(options(__doc__).parse_args())
        full = counts(fitting.run())
        report("everything", full, full)
        for name, (target, replacement) in RULES.items():
            with patch(target, replacement):
                fitting.score_runs()
                report(f"without {name}", counts(fitting.trials), full)
        for name, evidence in EVIDENCE.items():
            fitting.left_out = evidence.split()
            report(f"without {name}", counts(fitting.run()), full)
