"""A sample set made ready to search."""

import numpy as np

from posecls.recognition.embedding import WHOLE_BODY
from posecls.recognition.form import joint_angles
from posecls.recognition.neighbours import Neighbours
from posecls.samples import Exercise, Samples
from posecls.skeleton import ANGLES


class Recogniser:
    """`own` marks the user's samples, which win over built-in ones where both fit."""

    def __init__(self, samples: Samples, *, own: bool = True) -> None:
        self.own = own
        self.needs_legs = not own
        self.samples = samples
        self.embedding = WHOLE_BODY
        self.neighbours = Neighbours(self.embedding(samples.points), samples.labels, self.embedding)
        self.classes = self.neighbours.classes
        self.exercises = samples.exercises
        self.described = {exercise.name for exercise in samples.described}
        moving = {f"{exercise.name}_{pose}" for exercise in self.exercises for pose in ("up", "down")}
        self.holds = [label for label in self.classes if label not in moving]

    def working_joint(self, exercise: Exercise) -> str:
        """The joint whose angle differs most between the exercise's two poses, unless it names one."""
        if exercise.joint:
            return exercise.joint
        ends = [self.samples.points[self.samples.labels == label] for label in exercise.labels]

        def change(joint: str) -> float:
            start, turn = (np.nan_to_num(joint_angles(points, joint)).mean() for points in ends)
            return float(abs(turn - start))

        return max(ANGLES, key=change)
