"""Generated scenes of what the clips lack: aimless movement, bending for a weight, slow and uneven sets."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from labelled import Clip

from posecls.figure.motion import STANDING, Motion, between
from posecls.figure.sample_sets import built_in_poses
from scorer_fitting.augmentation import with_repetitions
from scorer_fitting.examples import Example

SCENES = 240
LIFTS = ("curl", "squat", "shoulder_press", "lateral_raise", "lunge", "upright_row", "front_raise", "pullup", "pushup")
AIMLESS = {"upper_arm": (0, 130), "forearm": (30, 175), "forearm_out": (-70, 90), "thigh": (0, 40), "shin": (-30, 10)}
AIMLESS |= {"twist": (-45, 45), "side_bend": (-20, 20)}


def scene(seed: int) -> list[Example]:
    rng = np.random.default_rng([seed, 1])
    name = rng.choice(LIFTS) if seed % 2 else "negative"
    motion, times = _lifting(rng, name) if seed % 2 else (_aimless(rng), [])
    time = np.arange(0, motion.seconds, 1 / rng.choice([8, 12, 20]))
    poses = motion.film(time, around=rng.uniform(-110, 110), hanging=name == "pullup")
    poses = replace(
        poses, points=poses.points + rng.normal(0, rng.uniform(0.5, 2.5), poses.points.shape).astype(np.float32)
    )
    clip = Clip(Path("generated", str(seed)), name, "listed" if times else "negative", (), f"generated {seed % 16}", ())
    return with_repetitions(clip, poses, np.reshape(times, (-1, 3)))


def _aimless(rng: np.random.Generator) -> Motion:
    """Talking or dancing: some angles go from one random value to the next."""
    motion, beat = Motion(), rng.uniform(0.3, 0.8)
    reach = {part: rng.choice([0, 0.3, 0.7, 1]) if part != "forearm" else rng.uniform(0.6, 1) for part in AIMLESS}
    for _ in range(rng.integers(15, 45)):
        angles = {
            name: STANDING[name] + reach[part] * (rng.uniform(*limits) - STANDING[name])
            for part, limits in AIMLESS.items()
            for name in STANDING
            if name.endswith(part)
        }
        motion.move(STANDING | angles, beat * rng.uniform(0.6, 1.5))
    return motion


def _lifting(rng: np.random.Generator, name: str) -> tuple[Motion, list[tuple[float, float, float]]]:
    start, turn = built_in_poses(name).ends()
    standing = name not in ("pullup", "pushup")
    motion, times, seconds = (
        Motion(STANDING if standing else start).wait(rng.uniform(0.3, 2)),
        [],
        rng.choice([1.5, 2, 3, 5, 10]),
    )

    def bend() -> None:
        thigh = rng.uniform(0, 60)
        legs = {
            f"{side}_thigh{part}": angle for side in ("left", "right") for part, angle in (("", thigh), ("_out", 0))
        }
        motion.move(STANDING, 1).move(STANDING | legs | {"trunk": rng.uniform(55, 100)}, rng.uniform(0.7, 1.6))
        motion.wait(rng.uniform(0.01, 1)).move(STANDING, rng.uniform(0.7, 1.4))

    if standing and rng.random() < 0.6:
        bend()
    motion.move(start, 1.2).wait(rng.uniform(0.1, 1.5))
    for _ in range(rng.integers(3, 7)):
        began, half = motion.seconds, seconds / 2 * rng.uniform(0.85, 1.2)
        if rng.random() < 0.15:  # a struggle on the way
            motion.move(between(start, turn, rng.uniform(0.6, 0.9)), half).move(
                between(start, turn, rng.uniform(0.5, 0.6)), half / 2
            )
        motion.move(between(start, turn, rng.choice([1, 1, 1, 0.9, 0.6])), half)
        turned = motion.seconds
        motion.move(start, half)
        times.append((began + half / 4, turned, motion.seconds - half / 4))
        motion.wait(rng.choice([0.01, 0.01, 0.5, 2]))
    if standing and rng.random() < 0.6:
        bend()
    return motion.wait(rng.uniform(0.3, 1.5)), times
