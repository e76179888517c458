"""What an exercise's file asks of its form."""

from typing import NamedTuple

# Each measure, and its unit. docs/form.md says what each one means.
MEASURES = {
    **dict.fromkeys(("elbow", "shoulder", "hip", "knee"), "degrees"),
    **dict.fromkeys(("thigh_slope", "upper_arm_slope", "hip_sag", "heel_lift", "knee_inward", "trunk_sway"), "degrees"),
    "chin_below_hands": "torso lengths",
    "depth": "of the set's full repetitions",
}


class Check(NamedTuple):
    """`fault` is found where `measure` is above `limit`, or below it if `sign` is -1.

    `at` is the pose in which it is measured, "up" or "down", or "any" for the worst moment.
    A hold is measured all through.
    """

    fault: str
    measure: str
    sign: int
    limit: float
    cue: str
    at: str = "down"


# For an exercise that states no standard of its own.
SHALLOW_FOR_THE_SET = Check("shallow", "depth", -1, 0.62, "Go as far as in your best repetitions.")
