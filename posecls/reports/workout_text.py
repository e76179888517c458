"""A workout, or a photo's label, as text for a terminal."""

from statistics import mean

from posecls.core.results import UNKNOWN, ExerciseSet, PhotoLabel, Workout
from posecls.core.words import clock, plural, printable
from posecls.reports.text import table, warning_lines

_HEADS = ("exercise", "person", "count", "from", "to", "each", "range", "shallow")


def describe_result(result: Workout | PhotoLabel) -> str:
    name = printable(result.input)
    if isinstance(result, PhotoLabel):
        return f"{name}: {printable(result.pose)}" + (
            f". {result.advice}" if result.advice else f" ({result.confidence:.0%})"
        )
    lines = [f"{name}: {plural(result.count, 'repetition')} in {clock(result.seconds)}"]
    lines += [_parts_table(result)] if result.sets or result.holds else []
    lines += [f"  {printable(result.advice)}"] if result.advice else []
    if any(one.exercise == UNKNOWN for one in result.sets):
        lines.append("  To name an unknown set, add --exercise NAME; to teach it, run: posecls teach NAME VIDEO")
    return "\n".join(lines + warning_lines(result.warnings))


def _parts_table(workout: Workout) -> str:
    """Sets, holds and rests in time order, without the columns that would be empty."""
    parts = [(one.person, one.start, one.end, _set_cells(one)) for one in workout.sets]
    parts += [(hold.person, hold.start, hold.end, {"exercise": f"{hold.pose} (hold)"}) for hold in workout.holds]
    parts += [(*rest, {"exercise": "rest"}) for rest in workout.rests()]
    rows = [
        {
            "person": str(person) * (len(workout.people) > 1),
            "from": clock(start),
            "to": clock(end),
            "each": f"{end - start:.1f} s",
        }
        | cells
        for person, start, end, cells in sorted(parts, key=lambda part: part[:2])
    ]
    heads = [head for head in _HEADS if any(row.get(head) for row in rows)]
    return table([heads, *([row.get(head, "") for head in heads] for row in rows)])


def _set_cells(one: ExerciseSet) -> dict[str, str]:
    degrees = [rep.range_degrees for rep in one.reps if rep.range_degrees is not None]
    return {
        "exercise": f"unknown (nearest: {one.nearest})" if one.exercise == UNKNOWN else one.exercise,
        "count": str(one.count),
        "each": f"{mean(rep.end - rep.start for rep in one.reps):.1f} s",
        "range": f"{one.joint} {mean(degrees):.0f}°" if degrees else "",
        "shallow": ", ".join(f"#{number}" for number, rep in enumerate(one.reps, 1) if rep.shallow),
    }
