"""The look that all figures share, and their way into the page."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

INK, MUTED, FAINT = "#1d2733", "#5f6b78", "#d9dee4"
ACCENT, SUCCESS = "#d9570d", "#12805c"
# Okabe and Ito's colours, which the colour-blind can tell apart, with grey for the yellow.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#222222", "#999999")

WIDTH_INCHES = 9.6

_STYLE: Any = {
    "text.parse_math": False,  # A name with dollar signs is not a formula.
    "svg.fonttype": "none",  # Text stays text, in the browser's fonts.
    "svg.hashsalt": "devrobo",
    "font.size": 10,
    "text.color": INK,
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#edf0f3",
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
}

Arguments = ParamSpec("Arguments")


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the look that all figures share."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # The user's own settings may ask for LaTeX.
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A browser has it.
        yield


def inline_svg(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Markup]:
    """Let a function draw its figure in the page's style, and return it as an `<svg>` element."""

    @wraps(draw)
    def drawn(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Markup:
        file = io.StringIO()
        with styled():
            metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            draw(*arguments, **keywords).savefig(file, format="svg", metadata=metadata)
        svg = re.sub(r"(?s)^.*?<svg [^>]*?(viewBox=\"[^\"]*\")[^>]*>", r"<svg \1>", file.getvalue())
        # Every figure numbers its groups from one, and ids must not repeat in a page.
        return Markup(re.sub(r'<g id="[^"]*"', "<g", svg))

    return drawn


def shorten(name: str, longest: int = 20) -> str:
    """A name that fits in a figure. Names often differ only at one end, so the middle goes."""
    half = longest // 2
    return name if len(name) <= longest else f"{name[: half - 1]}…{name[-half:]}"
