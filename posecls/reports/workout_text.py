"""A workout, or a photo's label, as text for a terminal."""

from collections import Counter, defaultdict
from itertools import groupby

from posecls.core.results import ANY, UNKNOWN, ExerciseSet, Hold, PhotoLabel, Workout
from posecls.core.words import clock, plural, printable, spaced
from posecls.reports.text import table, warning_lines
from posecls.reports.traces import class_shares

_HEADS = ("exercise", "person", "count", "from", "to", "each", "range", "faults")
MAX_LISTED_RUNS = 4  # more would not fit in a line
MIN_PAUSE_SECONDS = 0.25  # times are no more exact than this


def describe_result(result: Workout | PhotoLabel) -> str:
    name = printable(result.input)
    if isinstance(result, PhotoLabel):
        return f"{name}: {printable(result.pose)}" + (
            f". {result.advice}" if result.advice else f" ({result.confidence:.0%})"
        )
    lines = [f"{name}: {plural(result.count, 'repetition')} in {clock(result.seconds)}"]
    lines += [_parts_table(result)] if result.sets or result.holds else []
    lines += _class_tables(result)
    lines += [f"  {printable(line)}" for line in _notes(result)]
    return "\n".join(lines + warning_lines(result.warnings))


def _parts_table(workout: Workout) -> str:
    """Sets, holds and rests in time order, without the columns that would be empty."""
    parts = [(one.person, one.start, one.end, _set_cells(one)) for one in workout.sets]
    parts += [(hold.person, hold.start, hold.end, _hold_cells(hold)) for hold in workout.holds]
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


def _class_tables(workout: Workout) -> list[str]:
    people = sorted({stretch.person for stretch in workout.timeline})
    return [
        table(
            [
                [f"class of person {person}" if len(people) > 1 else "class", "time", "entered"],
                *([pose, f"{share:.0%}", entries] for pose, share, entries in shares),
            ]
        )
        for person in people
        if (shares := class_shares(workout, person))
    ]


def _set_cells(one: ExerciseSet) -> dict[str, str]:
    degrees = one.mean("range_degrees")
    names = dict.fromkeys(fault.name for rep in one.reps for fault in rep.faults)
    return {
        "exercise": f"unknown (nearest: {one.nearest})" if one.exercise == UNKNOWN else one.exercise,
        "count": str(one.count),
        "each": tempo_text(one),
        "range": "" if degrees is None else f"{one.joint} {degrees:.0f}°",
        "faults": "; ".join(f"{name} {_numbers_with(one, name)}" for name in names),
    }


def _hold_cells(hold: Hold) -> dict[str, str]:
    faults = "; ".join(f"{fault.name} {fault.share:.0%} of the time" for fault in hold.faults)
    return {"exercise": f"{hold.pose} (hold)", "faults": faults}


def tempo_text(one: ExerciseSet) -> str:
    """The mean times, such as "down 1.2 s, pause 0.5 s, up 0.9 s"."""
    out, pause, back = (one.mean(f"{part}_seconds") or 0 for part in ("out", "turn", "back"))
    middle = f"pause {pause:.1f} s, " * (pause >= MIN_PAUSE_SECONDS)
    return f"{one.words[0]} {out:.1f} s, {middle}{one.words[1]} {back:.1f} s"


def _numbers_with(one: ExerciseSet, name: str) -> str:
    """The repetitions that have a fault, such as "#1, #3-6"."""
    has = [any(fault.name == name for fault in rep.faults) for rep in one.reps]
    runs = [list(run) for faulty, run in groupby(range(1, one.count + 1), lambda number: has[number - 1]) if faulty]
    if len(runs) > MAX_LISTED_RUNS:
        return f"in {sum(has)} of {one.count}"
    return ", ".join(f"#{run[0]}" + f"-{run[-1]}" * (len(run) > 1) for run in runs)


def _notes(workout: Workout) -> list[str]:
    """Each cue and each piece of advice, once."""
    faults = [fault for one in workout.sets for rep in one.reps for fault in rep.faults]
    faults += [fault for hold in workout.holds for fault in hold.faults]
    notes = [f"{fault.name}: {fault.cue}" for fault in faults]
    notes += [f"{one.exercise}: not all could be checked. {one.view_advice}" for one in workout.sets if one.view_advice]
    notes += [
        f"{hold.pose}: not all could be checked. For {', '.join(hold.unchecked)}, film the whole body side-on."
        for hold in workout.holds
        if hold.unchecked
    ]
    if any(one.exercise == UNKNOWN for one in workout.sets):
        notes.append("To name an unknown set, add --exercise NAME; to teach it, run: posecls teach NAME VIDEO")
    return list(dict.fromkeys(filter(None, [*notes, workout.advice])))


def headline(workout: Workout) -> str:
    """Such as "9 squats" or "Plank, 33 s"."""
    counts: Counter[str] = Counter()
    held: defaultdict[str, float] = defaultdict(float)
    for one in workout.sets:
        counts[one.exercise] += one.count
    for hold in workout.holds:
        held[hold.pose] += hold.end - hold.start
    if len(counts) + len(held) > 3:
        return f"{plural(workout.count, 'repetition')} in {plural(len(workout.sets), 'set')}" + (
            f", {plural(len(workout.holds), 'hold')}" * bool(held)
        )
    parts = [amount(name, count, 0) for name, count in counts.items()]
    return " · ".join(parts + [amount(name, None, seconds) for name, seconds in held.items()]) or "Nothing counted"


def amount(name: str, count: int | None, seconds: float) -> str:
    """So many repetitions, or a hold of so many seconds."""
    if count is None:
        return f"{spaced(name).capitalize()}, {seconds:.0f} s"
    words = {UNKNOWN: "unknown repetition", ANY: "repetition"}.get(name, spaced(name))
    if count != 1 and words.endswith(("ss", "ch", "ly")):
        return f"{count} {words.removesuffix('y')}{'i' * words.endswith('y')}es"
    return f"{count} {words}" if words.endswith("s") else plural(count, words)
