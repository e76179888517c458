"""A sample set's scores as text for a terminal."""

from posecls.core.words import printable
from posecls.reports.text import table, warning_lines
from posecls.training.evaluation import NAMED_MISTAKES, Evaluation


def describe_evaluation(evaluation: Evaluation) -> str:
    warnings = warning_lines(evaluation.warnings)
    if not evaluation.guesses:
        return "\n".join(["No class can be scored.", *warnings])
    classes = [
        [label, score.samples, score.tested, _percent(score.precision), _percent(score.recall)]
        for label, score in evaluation.class_scores().items()
    ]
    columns, counts = evaluation.confusion()
    heads = [number if name in evaluation.trained else name for number, name in enumerate(columns, 1)]
    matrix = [
        [f"{number} {label}", *(count or "·" for count in row)]
        for number, (label, row) in enumerate(zip(evaluation.classes, counts.tolist(), strict=True), 1)
    ]
    tested, mistakes = len(evaluation.guesses), evaluation.mistakes
    parts = [
        "\n".join(
            [
                f"Accuracy {evaluation.accuracy:.1%}: {tested - len(mistakes)} of {tested} ({evaluation.method})",
                *warnings,
            ]
        ),
        table([["class", "samples", "tested", "precision", "recall"], *classes]),
        "Confusion: a row per true class, a column per label given\n" + table([["", *heads], *matrix]),
    ]
    if rows := [[one.name, one.label, one.predicted, _percent(one.confidence)] for one in mistakes[:NAMED_MISTAKES]]:
        parts.append("Most confused\n" + table([["sample", "filed as", "taken for", "confidence"], *rows], 3))
    needy = printable(", ".join(evaluation.needs_more()))
    parts.append(f"Needs more samples, most in need first: {needy}" if needy else "No class needs more samples.")
    return "\n\n".join(parts)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
