"""A workout as a FIT strength activity, with the messages that Garmin requires of an activity file."""

from datetime import UTC, datetime, timedelta
from typing import Any

from fit_tool.fit_file_builder import FitFileBuilder
from fit_tool.profile import profile_type as types
from fit_tool.profile.messages.activity_message import ActivityMessage
from fit_tool.profile.messages.file_id_message import FileIdMessage
from fit_tool.profile.messages.lap_message import LapMessage
from fit_tool.profile.messages.record_message import RecordMessage
from fit_tool.profile.messages.session_message import SessionMessage
from fit_tool.profile.messages.set_message import SetMessage

from posecls.core.marks import mark_of
from posecls.io.outputs import Output
from posecls.log.entries import Entry, LoggedSet

_EPOCH = datetime(1989, 12, 31, tzinfo=UTC)
# The categories of FIT's profile that hold more than the exercise of the same name.
_MEMBERS = {
    "CARDIO": "jumping_jack jump_rope high_knees butt_kick",
    "CORE": "russian_twist side_bend",
    "CRUNCH": "bicycle_crunch",
    "FLYE": "chest_fly reverse_fly",
    "HIP_RAISE": "glute_bridge kettlebell_swing",
    "HIP_STABILITY": "dead_bug donkey_kick bird_dog side_leg_raise",
    "HYPEREXTENSION": "back_extension",
    "LATERAL_RAISE": "front_raise",
    "PLANK": "side_plank mountain_climber shoulder_tap",
    "PULL_UP": "pullup lat_pulldown",
    "PUSH_UP": "pushup",
    "SHRUG": "upright_row",
    "SIT_UP": "situp",
    "SQUAT": "leg_press step_up wall_sit",
    "TOTAL_BODY": "burpee",
    "TRICEPS_EXTENSION": "dip tricep_extension tricep_pushdown",
}


def fit_activity(entry: Entry) -> bytes:
    builder = FitFileBuilder(auto_define=True)
    length = entry.workout.seconds

    def stamp(second: float) -> int:
        return round(entry.date.timestamp() + second) * 1000

    def add(message: Any, **fields: Any) -> None:
        for name, value in fields.items():
            if value is not None:
                setattr(message, name, value)
        builder.add(message)

    add(
        FileIdMessage(),
        type=types.FileType.ACTIVITY,
        manufacturer=types.Manufacturer.DEVELOPMENT.value,
        product=0,
        serial_number=entry.id,
        time_created=stamp(0),
        product_name=mark_of(Output.FIT),
    )
    add(RecordMessage(), timestamp=stamp(0))
    spans: list[tuple[float, float, dict[str, Any]]] = []
    for part in entry.parts():
        if spans and part.start > spans[-1][1]:
            spans.append((spans[-1][1], part.start, {"set_type": types.SetType.REST.value}))
        work = {"repetitions": part.count, "weight": part.load_kg} if isinstance(part, LoggedSet) else {}
        kind = {"set_type": types.SetType.ACTIVE.value, "category": [_category(part.name)]}
        spans.append((part.start, part.end, kind | work))
    for index, (start, end, fields) in enumerate(spans):
        add(
            SetMessage(),
            message_index=index,
            timestamp=stamp(end),
            start_time=stamp(start),
            duration=end - start,
            **fields,
        )
    add(RecordMessage(), timestamp=stamp(length))
    whole = {"timestamp": stamp(length), "total_timer_time": length}
    summary = whole | {"start_time": stamp(0), "total_elapsed_time": length, "message_index": 0}
    sport = {"sport": types.Sport.TRAINING, "sub_sport": types.SubSport.STRENGTH_TRAINING}
    add(LapMessage(), **summary, **sport)
    add(SessionMessage(), **summary, **sport, first_lap_index=0, num_laps=1)
    local = entry.date.replace(tzinfo=UTC) + timedelta(seconds=round(length)) - _EPOCH
    add(ActivityMessage(), **whole, num_sessions=1, local_timestamp=round(local.total_seconds()))
    return bytes(builder.build().to_bytes())


def _category(exercise: str) -> int:
    name = next((category for category, members in _MEMBERS.items() if exercise in members.split()), exercise.upper())
    return int(types.ExerciseCategory.__members__.get(name, types.ExerciseCategory.UNKNOWN).value)
