"""The recipe of Google's Pose Classification Colab and of ML Kit, by which exported samples are tried."""

import numpy as np

import posecls
from posecls.core.skeleton import HIPS, SHOULDERS, both

TORSO_SIZES = 2.5
AXIS_WEIGHTS = np.array([1, 1, 0.2], np.float32)
SHORTLIST, VOTERS = 30, 10
WINDOW, DECAY = 10, 0.8  # frames, and the weight of each older one
ENTER, EXIT = 6, 4  # votes
_LIMBS = [("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"), ("shoulder", "wrist")]
_LIMBS += [("hip", "ankle"), ("hip", "wrist"), ("hip", "wrist"), ("shoulder", "ankle")]
_PAIRS = [pair for root, tip in _LIMBS for pair in zip(both(root), both(tip), strict=True)]
_ROOTS, _TIPS = np.array(_PAIRS + [both(part) for part in ("elbow", "knee", "wrist", "ankle")]).T


def embed(points: np.ndarray) -> np.ndarray:
    points = points - points[:, HIPS].mean(axis=1, keepdims=True)
    trunk = points[:, SHOULDERS].mean(axis=1, keepdims=True)
    torso, farthest = (np.linalg.norm(part[:, :, :2], axis=2).max(axis=1) for part in (trunk, points))
    vectors = np.concatenate([trunk, points[:, _TIPS] - points[:, _ROOTS]], axis=1)
    return (100 * vectors / np.maximum(TORSO_SIZES * torso, farthest)[:, None, None] * AXIS_WEIGHTS).astype(np.float32)


def votes_for(samples: np.ndarray, is_target: np.ndarray, pose: np.ndarray) -> int:
    errors = np.abs(samples - np.stack([pose, pose * np.float32([-1, 1, 1])])[:, None]).reshape(2, len(samples), -1)
    shortlist = np.argsort(errors.max(axis=2).min(axis=0))[:SHORTLIST]
    voters = shortlist[np.argsort(errors[:, shortlist].mean(axis=2).min(axis=0))[:VOTERS]]
    return int(is_target[voters].sum())


def count_as_google(samples: posecls.Samples, points: np.ndarray, target: str) -> int:
    """`points` is (frames, 33, 3) in pixels, and NaN where no pose was found."""
    known, is_target = embed(samples.points), samples.labels == target
    votes = [votes_for(known, is_target, pose) if np.isfinite(pose).all() else 0 for pose in embed(points)]
    weights = DECAY ** np.arange(WINDOW)
    smoothed = np.convolve(votes, weights)[: len(votes)] / np.convolve(np.ones(len(votes)), weights)[: len(votes)]
    count, entered = 0, False
    for vote in smoothed:
        count += entered and vote < EXIT
        entered = vote >= EXIT if entered else vote > ENTER
    return int(count)
