"""What a user can do with the samples that they have just made."""

import shlex

from posecls.core.orders import Order
from posecls.core.words import printable
from posecls.figure.sample_sets import USER_FOLDER
from posecls.training.bootstrapping import Bootstrap


def next_steps(done: Bootstrap) -> list[str]:
    pairs = [Order(exercise.name, exercise.labels) for exercise in done.samples.exercises]
    orders = [*pairs, *map(Order.parse, done.orders)]
    labelled = [label for label in done.samples.classes if all(label not in order.classes for order in orders)]
    lines = [f"Counted: {order.name} ({' → '.join(order.classes)})." for order in orders]
    if labelled:
        example = shlex.quote(",".join(labelled[:2]))
        lines.append(
            f"Only labelled and timed: {', '.join(labelled)}. To count, list some from the start: --count {example}"
        )
    samples = [] if done.output == USER_FOLDER else ["--samples", str(done.output)]
    lines.append(f"Next: {shlex.join(['posecls', 'classify', 'VIDEO', *samples])}")
    return list(map(printable, lines))
