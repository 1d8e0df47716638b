"""One HTML file that holds its data, its scripts and its plotting library."""

import html
import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from string import Template

from hwmodel.report.page.content import content, packed
from hwmodel.report.text.totals import total_text
from hwmodel.trace.record import Record

_SCRIPTS = ("events.js", "shapes.js", "timeline.js", "source.js", "page.js")
_FRAME_HEIGHT = 820  # pixels


class Page:
    """It shows as the last line of a notebook cell."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._records = records

    def __repr__(self) -> str:
        return f"<Page of {total_text(self._records)}>"

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and scripts apart from the notebook's."""
        style = f"width:100%;height:{_FRAME_HEIGHT}px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self.html())}"></iframe>'

    def html(self) -> str:
        """The text of the file."""
        return Template(_asset("page.html")).substitute(
            style=_asset("page.css"),
            # With no `<` left, nothing in a name or a source can end the element.
            content=json.dumps(content(self._records), separators=(",", ":")).replace("<", "\\u003c"),
            library=_library(),
            scripts="\n".join(map(_asset, _SCRIPTS)),
        )


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("utf-8")


@cache
def _library() -> str:
    return packed((files("plotly") / "package_data" / "plotly.min.js").read_bytes())
