"""posecls reads what a body does in a video."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:  # "x as x" tells type checkers that the name is public
    from posecls.classification.estimators import PoseClassifier as PoseClassifier, PoseEmbedder as PoseEmbedder
    from posecls.core.errors import InputError as InputError, InputWarning as InputWarning
    from posecls.core.measures import Measures as Measures
    from posecls.core.neighbourhood import Neighbourhood as Neighbourhood
    from posecls.core.poses import Poses as Poses
    from posecls.core.results import (
        ExerciseSet as ExerciseSet,
        Fault as Fault,
        FrameScores as FrameScores,
        Hold as Hold,
        NearSample as NearSample,
        PhotoLabel as PhotoLabel,
        Rep as Rep,
        Stretch as Stretch,
        Workout as Workout,
    )
    from posecls.core.samples import Samples as Samples
    from posecls.counting.counter import RepCounter as RepCounter
    from posecls.counting.phase import phase as phase
    from posecls.counting.smoothing import Smoother as Smoother
    from posecls.figure.sample_sets import load_samples as load_samples
    from posecls.log.entries import Entry as Entry, LoggedHold as LoggedHold, LoggedSet as LoggedSet
    from posecls.log.exports import export_log as export_log
    from posecls.log.store import Log as Log
    from posecls.reports.outputs import show as show, show_measures as show_measures
    from posecls.training.bootstrapping import Bootstrap as Bootstrap, bootstrap as bootstrap
    from posecls.training.evaluation import Evaluation as Evaluation, evaluate as evaluate
    from posecls.training.exporting import export_samples as export_samples
    from posecls.training.suggesting import Suggestion as Suggestion, suggest as suggest
    from posecls.training.teaching import Lesson as Lesson, teach as teach
    from posecls.workflows.classify import classify as classify, count as count, label as label, landmarks as landmarks
    from posecls.workflows.gestures import (
        GestureLabel as GestureLabel,
        LearntGestures as LearntGestures,
        label_gesture as label_gesture,
        learn_gestures as learn_gestures,
    )
    from posecls.workflows.live import LiveCounter as LiveCounter, RepEvent as RepEvent, count_stream as count_stream
    from posecls.workflows.live_state import LiveChange as LiveChange, LiveState as LiveState
    from posecls.workflows.measure import measure as measure
    from posecls.workflows.request import CountOptions as CountOptions

# Loaded on first use, since scikit-learn alone takes longer to import than a short clip does to count.
_MODULES = {
    "classification.estimators": ("PoseClassifier", "PoseEmbedder"),
    "core.errors": ("InputError", "InputWarning"),
    "core.measures": ("Measures",),
    "core.neighbourhood": ("Neighbourhood",),
    "core.poses": ("Poses",),
    "core.results": (
        "ExerciseSet",
        "Fault",
        "FrameScores",
        "Hold",
        "NearSample",
        "PhotoLabel",
        "Rep",
        "Stretch",
        "Workout",
    ),
    "core.samples": ("Samples",),
    "counting.counter": ("RepCounter",),
    "counting.phase": ("phase",),
    "counting.smoothing": ("Smoother",),
    "figure.sample_sets": ("load_samples",),
    "log.entries": ("Entry", "LoggedHold", "LoggedSet"),
    "log.exports": ("export_log",),
    "log.store": ("Log",),
    "reports.outputs": ("show", "show_measures"),
    "training.bootstrapping": ("Bootstrap", "bootstrap"),
    "training.evaluation": ("Evaluation", "evaluate"),
    "training.exporting": ("export_samples",),
    "training.suggesting": ("Suggestion", "suggest"),
    "training.teaching": ("Lesson", "teach"),
    "workflows.classify": ("classify", "count", "label", "landmarks"),
    "workflows.gestures": ("GestureLabel", "LearntGestures", "label_gesture", "learn_gestures"),
    "workflows.live": ("LiveCounter", "RepEvent", "count_stream"),
    "workflows.live_state": ("LiveChange", "LiveState"),
    "workflows.measure": ("measure",),
    "workflows.request": ("CountOptions",),
}
__all__ = sorted(name for names in _MODULES.values() for name in names)

if not TYPE_CHECKING:  # or a misspelt name would pass a type check

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"posecls.{module}"), name)
        raise AttributeError(f"module 'posecls' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
