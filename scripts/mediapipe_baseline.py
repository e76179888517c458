"""The least that a MediaPipe-based counter must do. Runs in an environment with mediapipe 0.10.21.

python mediapipe_baseline.py VIDEO_OR_PHOTO_FOLDER
"""

import sys
from pathlib import Path

import cv2
import mediapipe as mp


def frames(source: Path):
    if source.is_dir():
        yield from (image for path in sorted(source.rglob("*.*")) if (image := cv2.imread(str(path))) is not None)
        return
    capture = cv2.VideoCapture(str(source))
    while (frame := capture.read()[1]) is not None:
        yield frame


source = Path(sys.argv[1])
with mp.solutions.pose.Pose(static_image_mode=source.is_dir()) as pose:
    for frame in frames(source):
        pose.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
