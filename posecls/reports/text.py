"""Results as text for a terminal."""

from collections.abc import Sequence
from typing import Any

Result = dict[str, Any]


def printable(text: str) -> str:
    """Names come from users' files, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def table(rows: Sequence[Sequence[object]], text_columns: int = 1) -> str:
    """The first columns are set to the left, and the rest to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (
        [
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in cells
    )
    return "\n".join(("  " + "  ".join(line)).rstrip() for line in lines)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def plural(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def describe_result(result: Result) -> str:
    """A photo's label, or a workout's sets, holds and rests in time order."""
    name = printable(result["input"])
    if "pose" in result:
        return f"{name}: {printable(result['pose'])}" + (
            f". {result['advice']}" if result["advice"] else f" ({result['confidence']:.0%})"
        )
    lines = [f"{name}: {plural(result['count'], 'repetition')} in {clock(result['seconds'])}"]
    parts = [(one, one["exercise"], one["count"], _form(one)) for one in result["sets"]]
    parts += [
        (hold, f"{hold['pose']} (hold)", "", [f"{hold['end'] - hold['start']:.1f} s", "", ""])
        for hold in result["holds"]
    ]
    parts += [(rest, "rest", "", [f"{rest['end'] - rest['start']:.1f} s", "", ""]) for rest in result["rests"]]
    parts.sort(key=lambda part: (part[0]["person"], part[0]["start"]))
    rows = [["exercise", "person", "count", "from", "to", "each", "range", "shallow"]]
    rows += [
        [what, part["person"], count, clock(part["start"]), clock(part["end"]), *form]
        for part, what, count, form in parts
    ]
    if parts:
        hidden = {
            "person": len(result["people"]) < 2,
            "range": not result["sets"],
            "shallow": not any(row[-1] for row in rows[1:]),
        }
        lines.append(
            table([[cell for cell, head in zip(row, rows[0], strict=True) if not hidden.get(head)] for row in rows])
        )
    if result["advice"]:
        lines.append(f"  {printable(result['advice'])}")
    if result["cut_off"]:
        lines.append(f"  The recording is cut off; it was counted as far as {clock(result['seconds'])}.")
    return "\n".join(lines)


def _form(one: Result) -> list[str]:
    reps = one["reps"]
    degrees = [rep["range_degrees"] for rep in reps if rep["range_degrees"] is not None]
    return [
        f"{sum(rep['end'] - rep['start'] for rep in reps) / len(reps):.1f} s",
        f"{one['joint']} {sum(degrees) / len(degrees):.0f}°" if degrees else "",
        ", ".join(f"#{number}" for number, rep in enumerate(reps, 1) if rep["shallow"]),
    ]


def describe_evaluation(result: Result) -> str:
    def percent(share: float | None) -> str:
        return "-" if share is None else f"{share:.0%}"

    classes = [
        [label, row["samples"], row["tested"], percent(row["precision"]), percent(row["recall"])]
        for label, row in result["classes"].items()
    ]
    confusion = result["confusion"]
    heads = [name if name not in confusion["rows"] else number for number, name in enumerate(confusion["columns"], 1)]
    matrix = [
        [f"{number} {label}", *(count or "·" for count in counts)]
        for number, (label, counts) in enumerate(zip(confusion["rows"], confusion["counts"], strict=True), 1)
    ]
    parts = [
        f"Accuracy {result['accuracy']:.1%}: {result['right']} of {result['tested']} ({result['method']})",
        table([["class", "samples", "tested", "precision", "recall"], *classes]),
        "Confusion: a row per true class, a column per label given\n" + table([["", *heads], *matrix]),
    ]
    if mistakes := [
        [one["name"], one["label"], one["predicted"], percent(one["confidence"])] for one in result["most_confused"]
    ]:
        parts.append("Most confused\n" + table([["sample", "filed as", "taken for", "confidence"], *mistakes], 3))
    needy = printable(", ".join(result["needs_more"]))
    parts.append(f"Needs more samples, most in need first: {needy}" if needy else "No class needs more samples.")
    return "\n\n".join(parts)
