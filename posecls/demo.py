"""A drawn workout whose true count is known."""

import numpy as np

from posecls.figure.clips import write_clip
from posecls.figure.motion import STANDING, Motion, between
from posecls.files import PathLike
from posecls.library import built_in_poses

FPS = 30
SIZE = (640, 480)
DRAWN = {"squat": 4, "pushup": 3}


def draw_demo(path: PathLike) -> None:
    squat, pushup = built_in_poses("squat"), built_in_poses("pushup")
    crouch = between(
        squat.typical_angles("down", "arms_hanging"), built_in_poses("kneeling").typical_angles("rest"), 0.6
    )
    motion = Motion(STANDING).wait(0.3).repeat(squat, DRAWN["squat"], 1.8).wait(1.0).move(crouch, 0.9)
    motion.repeat(pushup, DRAWN["pushup"], 1.6).wait(1.0)
    write_clip(path, motion.film(np.arange(0, motion.seconds, 1 / FPS), SIZE), FPS)
