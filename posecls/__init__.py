"""posecls reads what a body does in a video."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from posecls.classifying import classify, landmarks
    from posecls.errors import InputError
    from posecls.estimators import PoseClassifier, PoseEmbedder
    from posecls.gestures import label_gesture, learn_gestures
    from posecls.language.measures import Measures
    from posecls.library import load_samples
    from posecls.live import LiveCounter, RepEvent, count_stream
    from posecls.measuring import measure
    from posecls.poses import Poses
    from posecls.recognition.counter import RepCounter
    from posecls.recognition.smoothing import Smoother
    from posecls.samples import Samples
    from posecls.showing import show, show_measures
    from posecls.training.bootstrapping import Bootstrap, bootstrap
    from posecls.training.evaluation import Evaluation, evaluate
    from posecls.training.teaching import Lesson, teach
    from posecls.workout import ExerciseSet, Hold, PhotoLabel, Rep, Workout

# Loaded on first use, since scikit-learn alone takes longer to import than a short clip does to count.
_MODULES = {
    "classifying": ("classify", "landmarks"),
    "errors": ("InputError",),
    "estimators": ("PoseClassifier", "PoseEmbedder"),
    "library": ("load_samples",),
    "live": ("LiveCounter", "RepEvent", "count_stream"),
    "poses": ("Poses",),
    "recognition.counter": ("RepCounter",),
    "recognition.smoothing": ("Smoother",),
    "samples": ("Samples",),
    "showing": ("show", "show_measures"),
    "gestures": ("label_gesture", "learn_gestures"),
    "language.measures": ("Measures",),
    "measuring": ("measure",),
    "training.bootstrapping": ("Bootstrap", "bootstrap"),
    "training.evaluation": ("Evaluation", "evaluate"),
    "training.teaching": ("Lesson", "teach"),
    "workout": ("ExerciseSet", "Hold", "PhotoLabel", "Rep", "Workout"),
}
__all__ = sorted(name for names in _MODULES.values() for name in names)


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"posecls.{module}"), name)
    raise AttributeError(f"module 'posecls' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
