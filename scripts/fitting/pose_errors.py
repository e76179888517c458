"""Spoiling movements as other cameras, other builds and BlazePose's errors would."""

import numpy as np

from posecls.classification.movement import HIP_PLACES, MOVING_JOINTS, PARTNERS, Movements
from posecls.core.skeleton import DEPTH_EXAGGERATION, both
from posecls.figure.body import rotation


def _mask(*parts: str) -> np.ndarray:
    return np.isin(MOVING_JOINTS, both(*parts))


ARMS, LEGS, ANKLES = _mask("elbow", "wrist"), _mask("knee", "ankle"), _mask("ankle")


def spoil(movements: Movements, rng: np.random.Generator, *, generated: bool) -> Movements:
    """Real movements have their share of errors already, so they get fewer. Lengths here are in body sizes."""
    points = np.stack([movements.start, movements.half, movements.turn], axis=1)
    count, trust = len(points), movements.trust.copy()

    def sometimes(chance: float) -> np.ndarray:
        return (rng.random(count) < chance)[:, None, None, None]

    def up_to(most: float) -> np.ndarray:
        return rng.uniform(0, most, (count, 1, 1, 1))

    def noise(poses: int = 1) -> np.ndarray:
        return rng.standard_normal((count, poses, len(MOVING_JOINTS), 3), np.float32)

    if generated:
        behind = (points - points[:, :, PARTNERS])[:, :, :, 2:].mean(axis=1, keepdims=True)
        hidden = (behind > 0.6) & (ARMS | LEGS)[:, None] & sometimes(0.7)
        trust = np.where(hidden, up_to(0.9), trust[:, None] - up_to(0.15))[:, 0] * np.ones(3)
        # A hidden limb is often taken to do what the near one does.
        change = points - points.mean(axis=1, keepdims=True)
        points = points + hidden * sometimes(0.3) * up_to(1) * (change[:, :, PARTNERS] - change)
    lost = (sometimes(0.08) & LEGS[:, None]) | (sometimes(0.08) & ANKLES[:, None])
    trust = trust * np.where(lost, up_to(0.25), 1)[:, 0]
    unsure = (1 + 2 * (1 - trust[:, None, :, :1])) * np.float32([1, 1, 6]) * (1 if generated else 0.5)
    mean = points.mean(axis=1, keepdims=True)
    gain = 1 + up_to(0.2) * noise()[..., :1] - lost * up_to(1)
    size = movements.size[:, None, None, None]
    points = (
        mean + (points - mean) * gain + unsure * (up_to(0.1) * noise() + up_to(1) * (0.015 + 0.1 * size) * noise(3))
    )
    points[..., 2] += rng.normal(0, 0.7 if generated else 0.3, (count, 1, 1)) * points[..., 1]
    swapped = sometimes(0.05) & LEGS[:, None]
    points = np.where(swapped, points[:, :, PARTNERS], points)

    points = _turn_camera(points, rng, 0 if generated else 12)
    travel = movements.travel * rng.uniform(0.7, 1.3, (count, 1))
    travel += rng.normal(0, 1, (count, 2)) * np.where(sometimes(0.1), 0.25, 0.01 + 0.1 * size)[:, 0, 0]
    points -= points[:, :, HIP_PLACES].mean(axis=2, keepdims=True)
    points[:, 2, :, :2] += travel[:, None]
    trust[:, :, 2] *= rng.random((count, 1)) > 0.1
    trust = np.where(sometimes(0.1)[:, 0], trust > 0, trust)  # some sources give no visibility
    return Movements.from_points(points, trust, movements.seconds * np.exp(rng.normal(0, 0.25, count)))


def either(first_chosen: np.ndarray, first: Movements, second: Movements) -> Movements:
    return Movements(*(np.where(first_chosen, a.T, b.T).T for a, b in zip(first, second, strict=True)))


def _turn_camera(points: np.ndarray, rng: np.random.Generator, degrees_around: float) -> np.ndarray:
    count = len(points)
    turn = rotation(2, rng.normal(0, 6, count)) @ rotation(1, rng.normal(0, degrees_around, count))
    turn[:, 0] *= np.exp(rng.normal(0, 0.08, (count, 1)))
    depth = np.array([1, 1, DEPTH_EXAGGERATION])
    return (points / depth) @ turn.transpose(0, 2, 1)[:, None] * depth
