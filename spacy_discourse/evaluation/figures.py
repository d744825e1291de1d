"""What all plots share."""

from contextlib import AbstractContextManager
from types import ModuleType

from ..core.errors import import_extra

PLOT_FORMATS = ("png", "svg", "pdf")
_MARKERS = "osD^vPX"  # Seven markers and ten colours tell seventy series apart.


def import_matplotlib() -> ModuleType:
    return import_extra("matplotlib", "plot")


def plain_text() -> AbstractContextManager[None]:
    """Names are shown as they are, never as mathematics; an SVG keeps its text as text."""
    settings = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}
    return import_matplotlib().rc_context(settings)


def series_style(index: int) -> dict[str, str]:
    return {"color": f"C{index % 10}", "marker": _MARKERS[index % len(_MARKERS)]}
