"""An exercise or held pose as ranges of angles, and the landmark samples that follow from them."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.random import default_rng  # loaded now: samples are made on a thread, beside other imports

from posecls.core.checks import Check
from posecls.core.poses import Array
from posecls.core.samples import Exercise, OtherApps
from posecls.figure.body import LENGTHS, LIMB_ANGLES, SIDES, TRUNK_ANGLES, Range, build_body
from posecls.figure.camera import photograph

SAMPLES_PER_VARIANT = 60
PLAIN_SHARE = 2  # the plain form is the commonest, so it is sampled as this many variants
BUILD_SPREAD = 0.12  # lengths vary by this share either way
SIDE_DIFFERENCE = 4.0  # degrees; no one's two sides agree
CAMERA_AROUND = (0, 180)  # degrees from the front, to either side
CAMERA_ABOVE = (-25, 50)  # degrees
LIKELIEST_ABOVE = 0.4  # of the way through that range
DEPTH_GAIN = (0.5, 1.15)  # BlazePose often sees a body as flatter than it is
CAMERA_ROLL = 4.0  # degrees, as a standard deviation
CAMERA_DISTANCE = (4.0, 10.0)  # torso lengths: about two to five metres

Ranges = dict[str, Range]


class Manner(NamedTuple):
    """How one variant of an exercise moves from its start to its turn.

    fixed: the part that stays where it is. rise, forward: torso lengths that the whole body travels besides.
    seconds: of one repetition. via: the poses on the way.
    """

    start: str = "up"
    fixed: str | None = None
    rise: Range = (0, 0)
    forward: Range = (0, 0)
    seconds: Range = (1.0, 5.0)
    via: tuple[Ranges, ...] = ()


@dataclass(frozen=True)
class KeyPoses:
    """`variants` maps a variant's name to its poses ("up" and "down", "hold" or "rest"), and those to angle ranges."""

    name: str
    variants: dict[str, dict[str, Ranges]]
    exercise: Exercise | None = None
    around: Range = CAMERA_AROUND
    above: Range = CAMERA_ABOVE
    upper_body: bool = False
    manners: dict[str, Manner] = field(default_factory=dict)
    label_photos: bool = True
    checks: tuple[Check, ...] = ()
    other_apps: OtherApps = field(default_factory=OtherApps)

    @property
    def pose_names(self) -> list[str]:
        return list(next(iter(self.variants.values())))

    def label(self, pose: str) -> str:
        return f"{self.name}_{pose}" if self.exercise else self.name

    def typical_angles(self, pose: str, variant: str = "plain") -> dict[str, float]:
        return typical_angles(self.variants[variant][pose])

    def ends(self, variant: str = "plain") -> tuple[dict[str, float], dict[str, float]]:
        """An exercise's typical start and turn."""
        up, down = self.typical_angles("up", variant), self.typical_angles("down", variant)
        return (down, up) if self.manners[variant].start == "down" else (up, down)

    def generate(self) -> dict[str, Array]:
        """Landmarks for each label. Row i of every pose has the same build, style and camera."""
        rng = self.random_source()
        forms = list(self.variants.values())
        forms = forms[:1] * (PLAIN_SHARE - 1) + forms
        around = np.tile(np.linspace(*self.around, SAMPLES_PER_VARIANT), len(forms))
        cast = Cast(rng, around, self.above)
        return {
            self.label(pose): cast.photograph(build_body(cast.angles([form[pose] for form in forms]), cast.build))
            for pose in self.pose_names
        }

    def random_source(self) -> np.random.Generator:
        return default_rng(zlib.crc32(self.name.encode()))


class Cast:
    """Random people, each with a build, a style and a camera `around` so many degrees from their front."""

    def __init__(self, rng: np.random.Generator, around: Array, above: Range, *, either_side: bool = True) -> None:
        self._rng, self.count = rng, len(around)
        self._style = {name: rng.random(self.count) for name in (*TRUNK_ANGLES, *LIMB_ANGLES) if name != "roll"}
        self._style["roll"] = self._style["side_bend"]  # both tip the body sideways
        self.build = {name: rng.uniform(1 - BUILD_SPREAD, 1 + BUILD_SPREAD, self.count) for name in LENGTHS}
        self._camera = (
            around * (rng.choice([-1, 1], self.count) if either_side else 1),
            np.interp(rng.triangular(0, LIKELIEST_ABOVE, 1, self.count), (0, 1), above),
            rng.normal(0, CAMERA_ROLL, self.count),
            rng.uniform(*CAMERA_DISTANCE, self.count),
        )
        self._gain = np.column_stack([np.ones((self.count, 2)), rng.uniform(*DEPTH_GAIN, self.count)])[:, None]

    def angles(self, forms: list[Ranges]) -> dict[str, Array]:
        """Each person's angles. The people are shared out evenly among the `forms`, in order."""
        ranges = [every_range(form) for form in forms]
        angles = {}
        for name in ranges[0]:
            low, high = np.repeat([form[name] for form in ranges], self.count // len(forms), axis=0).T
            limb = name.removeprefix("left_").removeprefix("right_")
            angles[name] = low + (high - low) * self._style[limb]
            if limb != name:
                angles[name] += self._rng.normal(0, SIDE_DIFFERENCE, self.count)
        return angles

    def photograph(self, joints: Array) -> Array:
        return photograph(joints, *self._camera) * self._gain


def typical_angles(named: Ranges) -> dict[str, float]:
    """The middle of every range."""
    return {name: (low + high) / 2 for name, (low, high) in every_range(named).items()}


def every_range(named: Ranges) -> Ranges:
    """A range for every angle: a side's own, else the one for both sides, else standing at ease."""
    ranges = {name: named.get(name, usual) for name, usual in TRUNK_ANGLES.items()}
    for name, usual in LIMB_ANGLES.items():
        for side in SIDES:
            ranges[f"{side}_{name}"] = named.get(f"{side}_{name}", named.get(name, usual))
    return ranges
