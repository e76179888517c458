"""Check posecls against the real MediaPipe, in an environment that has both.

    uv run --no-project -p 3.11 --with mediapipe==0.10.21 --with . python scripts/compare_mediapipe.py DATA

It runs the loop shown in docs/python.md, and compares the two face meshes.
"""

import sys
from pathlib import Path

import cv2
import mediapipe as mp
import numpy as np

import posecls
from posecls.estimation.face import OUTER_EYE_CORNERS, find_face
from posecls.media.photo import read_photo


def count_in_a_mediapipe_loop(video: Path) -> int:
    counter, capture, events = posecls.LiveCounter(), cv2.VideoCapture(str(video)), []
    with mp.solutions.pose.Pose() as pose:
        while (frame := capture.read()[1]) is not None:
            result = pose.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
            time = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            events += counter.update(posecls.Poses.from_mediapipe(result, frame.shape[1::-1], time))
    return len(events)


def mesh_distances(photos: list[Path]) -> list[float]:
    """For each photo, the mean distance between the two meshes' points, in widths between the eye corners."""
    distances = []
    with mp.solutions.face_mesh.FaceMesh(static_image_mode=True) as mesh:
        for photo in map(read_photo, photos):
            marks = mesh.process(photo.pixels).multi_face_landmarks[0].landmark
            theirs = np.array([(mark.x, mark.y) for mark in marks]) * photo.size
            apart = np.linalg.norm(find_face(photo)[:, :2] - theirs, axis=1).mean()
            distances.append(apart / np.linalg.norm(np.diff(theirs[OUTER_EYE_CORNERS], axis=0)))
    return distances


data = Path(sys.argv[1])
clip = data / "workouts" / "squat_18.mp4"
print(f"NumPy {np.__version__}, MediaPipe {mp.__version__}")
print(f"{clip.name}: {count_in_a_mediapipe_loop(clip)} in MediaPipe's loop, {posecls.classify(clip).count} by posecls")
apart = mesh_distances(sorted((data / "faces").glob("*/*.jpg")))
print(f"face mesh, {len(apart)} photos: median {np.median(apart):.4f}, worst {max(apart):.4f} eye widths")
