"""What all plots share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's palette, which readers with any common kind of colour blindness can tell apart.
PIPE_COLOURS = {
    "SCALAR": "#333333",
    "MTE1": "#56B4E9",
    "CUBE": "#D55E00",
    "FIXP": "#CC79A7",
    "MTE2": "#0072B2",
    "VECTOR": "#009E73",
    "MTE3": "#E69F00",
}
WAIT_COLOUR = "#B8B8B8"
RUNNING_COLOUR = "#F2F2F2"
VERBATIM: dict[str, Any] = {"parse_math": False, "usetex": False}  # for text that holds users' names

Size = tuple[float, float]  # inches


def new_axes(size: Size) -> Axes:
    """Axes that pyplot knows, so that a notebook or `plt.show()` displays them."""
    import matplotlib.pyplot as plt

    return plt.figure(figsize=size, layout="constrained").add_subplot()


@contextmanager
def drawing_png(path: Path, size: Size) -> Iterator[Axes]:
    """Axes that are saved on leaving. They need no display, and neither heed nor change the user's plot settings."""
    with matplotlib.style.context("default"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script that the default font lacks
        figure = Figure(figsize=size, layout="constrained")
        yield figure.add_subplot()
        figure.savefig(path, format="png", dpi=120)
