"""A session as a FIT strength activity, with the messages that Garmin requires of an activity file."""

from collections.abc import Sequence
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
from posecls.core.samples import OtherApps
from posecls.io.outputs import Output
from posecls.log.entries import Entry, LoggedSet, Part, session_seconds

_EPOCH = datetime(1989, 12, 31, tzinfo=UTC)


def fit_activity(session: Sequence[Entry], names: dict[str, OtherApps]) -> bytes:
    """`session` has its workouts in time order."""
    builder, began = FitFileBuilder(auto_define=True), session[0].date
    offsets = [(entry.date - began).total_seconds() for entry in session]
    length = session_seconds(session)

    def stamp(second: float) -> int:
        return round(began.timestamp() + second) * 1000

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
        serial_number=session[0].id,
        time_created=stamp(0),
        product_name=mark_of(Output.FIT),
    )
    add(RecordMessage(), timestamp=stamp(0))
    timed = [(offset, part) for offset, entry in zip(offsets, session, strict=True) for part in entry.parts()]
    spans: list[tuple[float, float, dict[str, Any]]] = []
    for offset, part in sorted(timed, key=lambda placed: placed[0] + placed[1].start):
        if spans and offset + part.start > spans[-1][1]:
            spans.append((spans[-1][1], offset + part.start, {"set_type": types.SetType.REST.value}))
        fields = _work(part, session[0].unit) | _category(names.get(part.name, OtherApps()).fit or "")
        spans.append((offset + part.start, offset + part.end, fields))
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
    local = began.replace(tzinfo=UTC) + timedelta(seconds=round(length)) - _EPOCH
    add(ActivityMessage(), **whole, num_sessions=1, local_timestamp=round(local.total_seconds()))
    return bytes(builder.build().to_bytes())


def _work(part: Part, unit: str) -> dict[str, Any]:
    shown_in = types.FitBaseUnit.POUND if unit == "lb" else types.FitBaseUnit.KILOGRAM
    return {
        "set_type": types.SetType.ACTIVE.value,
        "repetitions": part.count if isinstance(part, LoggedSet) else None,
        "weight": part.load_kg,
        "weight_display_unit": shown_in.value,
    }


def _category(name: str) -> dict[str, list[int]]:
    """Look up a name such as "pull_up/lat_pulldown" in FIT's profile. What it lacks is left unknown."""
    category, _, subtype = name.upper().partition("/")
    if category not in types.ExerciseCategory.__members__:
        return {"category": [types.ExerciseCategory.UNKNOWN.value]}
    fields = {"category": [types.ExerciseCategory[category].value]}
    subtypes = getattr(types, f"{category.title().replace('_', '')}ExerciseName", None)
    if subtypes and subtype in subtypes.__members__:
        fields["category_subtype"] = [subtypes[subtype].value]
    return fields
