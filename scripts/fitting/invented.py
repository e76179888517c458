"""Exercises that no one does, so that the networks also suit movements that are not in the library."""

import numpy as np

from posecls.core.samples import Exercise
from posecls.figure.key_poses import KeyPoses, Manner, Ranges, every_range
from posecls.figure.pose_file import read_pose_file
from posecls.figure.sample_sets import DATASETS, DEFAULT_SET

PARTS = (("arm",), ("forearm",), ("thigh", "shin"), ("shin",), ("trunk",), ("side_bend", "twist"))


def invent_exercises(count: int) -> list[KeyPoses]:
    """Each begins in a pose of the library, and moves some parts at random or as another pose has them."""
    files = [read_pose_file(path) for path in sorted((DATASETS / DEFAULT_SET).glob("*.toml"))]
    poses = [every_range(pose) for file in files for variant in file.variants.values() for pose in variant.values()]
    rng = np.random.default_rng(0)

    def vary(pose: Ranges, parts: int) -> Ranges:
        other, side = poses[rng.integers(len(poses))], rng.choice(["", "", "", "left_"])
        words = [word for part in rng.choice(len(PARTS), parts, replace=False) for word in PARTS[part]]
        names = [name for name in pose if any(word in name for word in words)]
        names = [name for name in names if not (side and name.startswith("right_"))]
        if rng.random() < 0.5:
            return pose | {name: other[name] for name in names}
        shifts = {name.removeprefix("left_").removeprefix("right_"): rng.normal(0, 45) for name in names}
        return pose | {
            name: tuple(np.add(pose[name], shifts[name.removeprefix("left_").removeprefix("right_")])) for name in names
        }

    invented = []
    for number in range(count):
        start = vary(poses[rng.integers(len(poses))], rng.integers(2))
        name, manner = f"invented_{number}", Manner(fixed=rng.choice(["feet", "hips"]))
        variants = {"plain": {"up": start, "down": vary(start, rng.integers(1, 4))}}
        invented.append(KeyPoses(name, variants, Exercise(name, "up"), manners={"plain": manner}))
    return invented
