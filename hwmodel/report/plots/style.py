"""What all plots share."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from hwmodel.report.files.folder import PICTURE_MAKER
from hwmodel.report.text.summary import headline
from hwmodel.trace.record import Record

VERBATIM: dict[str, Any] = {"parse_math": False, "usetex": False}  # for text that holds users' names
# For the characters of those names that matplotlib's own font lacks. It lists Noto's collection by its first face, JP.
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "Microsoft YaHei", "Arial Unicode MS")

Size = tuple[float, float]  # inches


def axes_for(ax: Axes | None, size: Size) -> Axes:
    """The user's axes, or new ones that pyplot knows, so that a notebook or `plt.show()` displays them."""
    if isinstance(ax, Axes):
        return ax
    if ax is not None:
        raise TypeError(f"ax must be matplotlib's Axes, not {ax!r}. To save a plot, call .figure.savefig(PATH) on it")
    import matplotlib.pyplot as plt

    return plt.figure(figsize=size, layout="constrained").add_subplot()


@contextmanager
def drawing_png(file: Path | BinaryIO, size: Size) -> Iterator[Axes]:
    """Axes that are saved on leaving. They need no display, and neither heed nor change the user's plot settings."""
    installed = fontManager.get_font_names()
    fonts = {"font.family": ["sans-serif", *(name for name in _CHINESE_FONTS if name in installed)]}
    with matplotlib.style.context(["default", fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script that all these fonts lack
        figure = Figure(figsize=size, layout="constrained")
        yield figure.add_subplot()
        figure.savefig(file, format="png", dpi=120, metadata={"Software": PICTURE_MAKER})


def set_title(ax: Axes, record: Record, caption: str, prefix: str = "") -> None:
    ax.set_title(f"{prefix}{headline(record)}\n{caption}".strip(), loc="left", size=10, **VERBATIM)


def cycle_axis(ax: Axes, record: Record, hint: str = "") -> None:
    ax.set_xlabel(f"cycles since the cores started, at {record.chip.clock_mhz:g} MHz{hint}", size=9)
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def lane_axis(ax: Axes, left: Mapping[Any, str], right: Mapping[float, str] | None = None, heading: str = "") -> None:
    """Name the lanes on the left, and give each a figure on the right."""
    ax.set_yticks(list(left), list(left.values()))
    ax.tick_params(labelsize=8, left=False)
    ax.spines[["left", "right", "top"]].set_visible(False)
    if right:
        for y, text in right.items():
            ax.text(1.008, y, text, transform=ax.get_yaxis_transform(), va="center", size=8)
        ax.text(1.008, 1, heading, transform=ax.transAxes, va="bottom", size=8)


def bars(
    ax: Axes,
    starts: np.ndarray,
    ends: np.ndarray,
    y: float | np.ndarray,
    height: float,
    colour: str,
    outline: float = 0,
) -> None:
    if len(starts):
        corners = np.broadcast_arrays(
            np.stack([starts, starts, ends, ends], 1), y + np.array([-1, 1, 1, -1]) * height / 2
        )
        shapes = list(np.stack(corners, 2))
        collection = PolyCollection(shapes, facecolor=colour, edgecolor="white", linewidth=outline, snap=False)
        ax.add_collection(collection, autolim=False)
