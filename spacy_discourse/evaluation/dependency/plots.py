"""How the complete match depends on sentence length: the paper's Figure 1, and the same within corpora."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...io.files import atomic_path
from ..figures import import_matplotlib, plain_text, series_style
from .comparison import LENGTH_BINS, by_length
from .corpora import Corpus
from .ranking import grid

_PANEL_COLUMNS = 3


def write_plots(corpora: Sequence[Corpus], folder: Path, format: str) -> None:
    matplotlib = import_matplotlib()
    from matplotlib.figure import Figure

    systems = sorted({system for corpus in corpora for system in corpus.systems})
    styles = {system: series_style(index) for index, system in enumerate(systems)}
    with plain_text(), atomic_path(folder) as scratch:
        scratch.mkdir()
        for name, draw in (("lcm-by-mean-length", _draw_corpora), ("lcm-by-length", _draw_lengths)):
            figure = Figure(layout="constrained")
            title = draw(figure, corpora, styles)
            figure.suptitle(f"{title} (convention: {corpora[0].gold.convention})")
            handles = [matplotlib.lines.Line2D([], [], **style) for style in styles.values()]
            figure.legend(handles, systems, loc="outside right center", frameon=False)
            figure.savefig(scratch / f"{name}.{format}", dpi=150)


def _draw_corpora(figure: Any, corpora: Sequence[Corpus], styles: dict[str, dict]) -> str:
    figure.set_size_inches(9, 5.5)
    axes = figure.subplots()
    lengths = {corpus.name: corpus.statistics()["mean_length"] for corpus in corpora}
    for system, values in grid(corpora, "LCM").items():
        x, y = [lengths[name] for name in values], [100 * value for value in values.values()]
        axes.plot(x, y, linestyle="", clip_on=False, **styles[system])
        if len(set(x)) > 2:
            ends = np.array([min(x), max(x)])
            axes.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color=styles[system]["color"], alpha=0.4)
    ticks = _name_ticks(lengths)
    axes.secondary_xaxis("top").set_xticks(list(ticks), list(ticks.values()), rotation=90, fontsize="small")
    axes.set_xlabel("Mean sentence length in words")
    _style(axes)
    return "LCM by the corpus's mean sentence length"


def _name_ticks(lengths: dict[str, float]) -> dict[float, str]:
    """The corpora's names by position. Names that would overlap share a tick, shortest sentences first."""
    room = (max(lengths.values()) - min(lengths.values())) / 40
    ticks: dict[float, str] = {}
    for name, length in sorted(lengths.items(), key=lambda item: item[1]):
        if ticks and length - max(ticks) <= room:
            ticks[max(ticks)] += f", {name}"
        else:
            ticks[length] = name
    return ticks


def _draw_lengths(figure: Any, corpora: Sequence[Corpus], styles: dict[str, dict]) -> str:
    columns = min(len(corpora), _PANEL_COLUMNS)
    rows = -(-len(corpora) // columns)
    figure.set_size_inches(3 + 4 * columns, max(1 + 3 * rows, 0.25 * len(styles)))
    for panel, corpus in enumerate(corpora, 1):
        axes = figure.add_subplot(rows, columns, panel)
        for system, scores in corpus.systems.items():
            bins = by_length(scores)
            x = [LENGTH_BINS.index(row["length"]) for row in bins]
            axes.plot(x, [100 * row["LCM"] for row in bins], clip_on=False, **styles[system])
        axes.set_xticks(range(len(LENGTH_BINS)), LENGTH_BINS, fontsize="small")
        axes.set(title=corpus.name, xlabel="Sentence length in words", xlim=(-0.3, len(LENGTH_BINS) - 0.7))
        _style(axes)
    return "LCM by sentence length"


def _style(axes: Any) -> None:
    axes.set(ylabel="LCM (%)", ylim=(0, 100))
    axes.grid(axis="y", alpha=0.3)
