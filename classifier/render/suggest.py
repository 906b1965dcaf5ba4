from typing import TYPE_CHECKING

from classifier.ops.suggest import Comparison, Suggestions
from classifier.render.document import Document, Heading, Part, Plot, Table
from classifier.render.graph_parts import first_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def describe(result: Suggestions) -> Document:
    parts: list[Part] = []
    if len(result._shown):
        parts += [f"Guesses by the {result.method} method.", *first_rows(result._shown, 100)]
    elif result.evaluation is None:
        parts.append("There is nobody left to suggest.")
    if result.evaluation is not None:
        parts += _comparison(result.evaluation)
    return Document("Follow suggestions", parts)


def _comparison(found: Comparison) -> list[Part]:
    def draw(axes: "Axes") -> None:
        methods = found.methods[::-1]
        errors = [
            [max(0, each.recall - each.low) for each in methods],
            [max(0, each.high - each.recall) for each in methods],
        ]
        axes.barh([each.method for each in methods], [each.recall for each in methods], xerr=errors)
        axes.set_xlabel(f"recall at {found.n}")

    rows = [
        [each.method, each.recall, f"{each.low:.3f} to {each.high:.3f}", each.reciprocal_rank]
        for each in found.methods
    ]
    return [
        Heading("Methods compared"),
        f"One follow was hidden for each of {found.people:,} people. "
        f"Any follow back {'was hidden too' if found.follow_backs_hidden else 'stayed in the graph'}. "
        f"Recall is the share of those found in the top {found.n}.",
        Table(["method", "recall", "95% interval", "mean reciprocal rank"], rows),  # type: ignore[arg-type]
        Plot("Hidden follows found by each method, with 95% intervals.", draw),
    ]
