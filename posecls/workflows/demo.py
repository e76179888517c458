"""A drawn workout whose true count is known."""

from pathlib import Path

import numpy as np
from PIL import Image

from posecls.core.poses import Poses
from posecls.core.types import PathLike
from posecls.figure.drawing import draw_frames
from posecls.figure.motion import STANDING, Motion, between
from posecls.figure.sample_sets import built_in_poses
from posecls.io.outputs import Output
from posecls.io.writing import written_whole
from posecls.media.writer import video_writer

FPS = 30
SIZE = (640, 480)
AROUND = 80  # degrees from the front: nearly side-on, as a workout is best filmed
PHOTO_VIEWS = range(30, 101, 10)  # degrees from the front
DRAWN = {"squat": 4, "pushup": 3}


def draw_demo(path: PathLike) -> None:
    squat, pushup = built_in_poses("squat"), built_in_poses("pushup")
    crouch = between(
        squat.typical_angles("down", "arms_hanging"), built_in_poses("kneeling").typical_angles("rest"), 0.6
    )
    motion = Motion(STANDING).wait(0.3).repeat(squat, DRAWN["squat"], 1.8).wait(1.0).move(crouch, 0.9)
    motion.repeat(pushup, DRAWN["pushup"], 1.6).wait(1.0)
    write_clip(path, motion.film(np.arange(0, motion.seconds, 1 / FPS), SIZE, AROUND), FPS)


def draw_photos(folder: Path) -> None:
    """Write a folder of photos for each class, from several sides. A file that is there already stays."""
    for label, pose in (("standing", "up"), ("squatting", "down")):
        still = Motion(built_in_poses("squat").typical_angles(pose))
        for around in PHOTO_VIEWS:
            ((_, pixels),) = draw_frames(still.film(np.zeros(1), SIZE, around))
            if not (path := folder / label / f"from_{around}_degrees.png").exists():
                with written_whole(path) as scratch:
                    Image.fromarray(pixels).save(scratch, "PNG")


def write_clip(path: PathLike, poses: Poses, fps: float) -> None:
    assert poses.size
    with written_whole(path) as scratch, video_writer(scratch, Output.DEMO_CLIP, poses.size, fps) as add:
        for time, pixels in draw_frames(poses):
            add(time, pixels)
