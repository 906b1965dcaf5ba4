"""A document as one HTML file that loads nothing."""

import base64
import io
import warnings

from jinja2 import Environment, PackageLoader

from classifier.render.document import Document, Plot, cell_text, numeric_columns

_PLOT_STYLE = {
    "text.parse_math": False,  # a "$" in a class name is a dollar sign
    "svg.fonttype": "none",  # the browser's fonts cover scripts that matplotlib's do not
    "svg.hashsalt": "classifier",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": False,
    "legend.frameon": False,
}


def to_html(document: Document) -> str:
    environment = Environment(loader=PackageLoader("classifier.render.writers"), autoescape=True)
    return environment.get_template("report.html").render(
        document=document,
        kind=lambda part: type(part).__name__,
        cell_text=cell_text,
        numeric_columns=numeric_columns,
        image=_image,
    )


def _image(plot: Plot) -> str:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter, StrMethodFormatter

    drawing = io.BytesIO()
    with matplotlib.rc_context(_PLOT_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", message="Glyph|Matplotlib currently does not support")
        figure = Figure(figsize=plot.size, layout="constrained")
        axes = figure.add_subplot()
        plot.draw(axes)
        for axis in (axes.xaxis, axes.yaxis):
            if axis.get_scale() == "log":  # the stock labels are maths markup, which is switched off
                axis.set_major_formatter(StrMethodFormatter("{x:g}"))
                axis.set_minor_formatter(NullFormatter())
        figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()
