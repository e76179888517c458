"""Generated recordings of what the clips lack: every variant, getting into position, struggles, aimless movement."""

from dataclasses import replace

import numpy as np

from fitting.recordings import GENERATED, Recording
from posecls.classification.cleaning import clean
from posecls.core.skeleton import JOINTS, OTHER_SIDE, both
from posecls.counting.smoothing import moving_mean
from posecls.figure.key_poses import KeyPoses, Ranges, every_range
from posecls.figure.motion import STANDING, Angles, Motion, between
from posecls.figure.sample_sets import built_in_poses

AIMLESS = {"upper_arm": (0, 130), "forearm": (30, 175), "forearm_out": (-70, 90), "thigh": (0, 40), "shin": (-30, 10)}
AIMLESS |= {"twist": (-45, 45), "side_bend": (-20, 20)}
SIDEWAYS = ("side_bend", "twist", "head_turn", "roll")
HIDDEN_DEPTH = 50  # pixels behind the other side's joint
QUICK_SECONDS = 1.3  # a quicker alternating move has no rest between its sides
SQUATTING, KNEELING = built_in_poses("squat").ends()[1], built_in_poses("kneeling").typical_angles("rest")
SITTING = built_in_poses("sitting").typical_angles("rest", "on_the_floor")


def exercise_scene(file: KeyPoses, rng: np.random.Generator, *, counted: bool = True) -> Recording:
    """A set of one variant. Everyday movements are acted in the same way, but are not `counted`."""
    variant = rng.choice(list(file.variants))
    manner, style = file.manners[variant], {name: rng.random() for name in STANDING}

    def angles(ranges: Ranges) -> Angles:
        shares = {name: style[name.replace("right_", "left_")] for name in style}
        return {name: low + (high - low) * shares[name] for name, (low, high) in every_range(ranges).items()}

    forms = file.variants[variant]
    start, turn = angles(forms[manner.start]), angles(forms["down" if manner.start == "up" else "up"])
    way = [*map(angles, manner.via), turn]
    rise = rng.uniform(*manner.rise)
    way = [pose | {"rise": rise * number / len(way)} for number, pose in enumerate(way, 1)]
    start |= {"rise": 0}
    seconds = (
        manner.seconds[0] * (manner.seconds[1] / manner.seconds[0]) ** rng.random() * rng.choice([1, 1, 1, 1, 0.6, 2.5])
    )
    seconds = max(seconds, 0.33)
    alternating = rng.random() < (0.7 if file.exercise.alternates else 0.3)
    crossing = alternating and file.exercise.alternates and seconds < QUICK_SECONDS * rng.uniform(0.7, 1.6)
    hanging = manner.fixed == "hands" and start["trunk"] < 45

    approach = [] if hanging or rng.random() < 0.5 else _approach(start, rng)
    motion = Motion(approach[0] if approach else start).wait(rng.uniform(0.05, 1.5))
    for pose in [*approach[1:], start][: len(approach)]:
        motion.move(pose, rng.uniform(0.7, 1.4)).wait(rng.choice([0.01, 0.01, 0.6]))
    times, rest = [], rng.choice([0.01, 0.01, 0.4 * seconds])
    count = rng.integers(4, 17) if crossing or seconds < 0.8 else rng.choice([1, 2, 3, 3, 4, 5, 6])
    for number in range(count):
        poses = [_other_side(pose) for pose in way] if alternating and number % 2 else way
        half, began = seconds / 2 * rng.uniform(0.85, 1.2), motion.seconds
        if crossing:
            motion.move(poses[-1], 2 * half)
            times.append(motion.seconds + half * np.array([-1, 0, 1]))
            continue
        depth = rng.choice([1, 1, 1, 1, 0.9, 0.8, 0.55]) if len(way) == 1 else 1
        if depth == 1 and len(way) == 1 and seconds > 1.5 and rng.random() < 0.06:  # a struggle on the way
            motion.move(between(start, poses[0], rng.uniform(0.55, 0.9)), half)
            motion.move(between(start, poses[0], rng.uniform(0.42, 0.55)), half / 2)
        for pose in poses:
            motion.move(between(start, pose, depth), half / len(poses))
        turned = motion.seconds
        for pose in [*poses[-2::-1], start]:
            motion.move(pose, half / len(poses))
        times.append((began, turned, motion.seconds))
        motion.wait(rest)
        if seconds > 1.5 and rng.random() < 0.04:  # a flicker of the pose model
            motion.move(between(start, way[-1], 0.65) | {"trunk": start["trunk"] + 25}, 0.15).move(start, 0.15).wait(
                0.3
            )
    for pose in [start, *approach[::-1]] if rng.random() < 0.7 else [start]:
        motion.move(pose, seconds if crossing and pose is start else rng.uniform(0.3, 1.4))
    times = np.reshape(times, (-1, 3)) if counted else np.zeros((0, 3))
    return _film(motion.wait(rng.uniform(0.05, 1.5)), times, file.name, rng, hanging=hanging)


def aimless_scene(rng: np.random.Generator) -> Recording:
    """Talking, dancing or standing: some angles go from one random value to the next."""
    motion, beat = Motion(), rng.uniform(0.3, 0.8)
    reach = {part: rng.choice([0, 0.3, 0.7, 1]) for part in AIMLESS}
    middle = STANDING | dict.fromkeys(["left_forearm", "right_forearm"], rng.uniform(10, 100))
    for _ in range(rng.integers(15, 45)):
        angles = {
            name: middle[name] + reach[part] * (rng.uniform(*limits) - middle[name])
            for part, limits in AIMLESS.items()
            for name in STANDING
            if name.endswith(part)
        }
        motion.move(STANDING | angles, beat * rng.uniform(0.6, 1.5))
    return _film(motion, np.zeros((0, 3)), "", rng)


def _approach(start: Angles, rng: np.random.Generator) -> list[Angles]:
    """The poses before a set: getting down to the floor, or bending for a weight."""
    if abs(start["trunk"]) > 60 and abs(start["left_shin"]) > 45:
        return [STANDING, SQUATTING, KNEELING if start["trunk"] > 0 else SITTING]
    if start["trunk"] > 35:
        return [STANDING]
    thigh = rng.uniform(0, 50)
    legs = {"left_thigh": thigh, "right_thigh": thigh, "left_thigh_out": 0, "right_thigh_out": 0}
    return [STANDING, STANDING | legs | {"trunk": rng.uniform(60, 100)}, STANDING][: rng.choice([1, 3, 3])]


def _other_side(pose: Angles) -> Angles:
    def partner(name: str) -> str:
        return name.replace("left_", "right_") if name.startswith("left_") else name.replace("right_", "left_")

    return {partner(name): -angle if name in SIDEWAYS else angle for name, angle in pose.items()}


def _film(
    motion: Motion, times: np.ndarray, name: str, rng: np.random.Generator, *, hanging: bool = False
) -> Recording:
    """Film with the noise and the sparse frames of real tracking."""
    time = np.arange(0, motion.seconds, 1 / rng.choice([7.5, 10, 12, 15, 30]))
    poses = motion.film(time, around=rng.uniform(-140, 140), hanging=hanging)
    jitter, drift, bias = rng.normal(0, rng.choice([0.3, 0.7, 1.2, 2.2]), (3, *poses.points.shape))
    points = poses.points + jitter + rng.uniform(0, 3) * moving_mean(time, drift, 1.0) + 3 * bias[0]
    visibility = poses.visibility.copy()
    if rng.random() < 0.5:  # the far limbs are hidden, and seem to move less, or with the near ones
        far = (points - points[:, OTHER_SIDE])[:, :, 2].mean(axis=0) > HIDDEN_DEPTH
        far &= np.isin(range(len(JOINTS)), both("elbow", "wrist", "knee", "ankle"))
        moved = points - points.mean(axis=0)
        points[:, far] += rng.uniform(0, 0.9) * (rng.uniform(0, 0.6) * moved[:, OTHER_SIDE] - moved)[:, far]
        points[:, far] += rng.uniform(0, 5) * moving_mean(time, drift, 0.3)[:, far]
        visibility[:, far] = rng.uniform(0.1, 0.9)
    poses = clean(replace(poses, points=points.astype(np.float32), visibility=visibility, size=None))
    return Recording(poses, times, np.full(len(times), name), True, GENERATED, GENERATED)
