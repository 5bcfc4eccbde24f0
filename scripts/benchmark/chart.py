"""Draws docs/performance.svg."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scripts.benchmark.figures import Table

PARTS = ("llama", "layers", "tools")
OURS, PEER = "#1b6ac9", "#9aa3ad"


def _requests(axes: Axes, table: Table) -> None:
    bars = {label.replace(", ", ",\n"): row["Time"] for label, row in table.items()}
    drawn = axes.barh([*bars], [bar.value for bar in bars.values()], 0.6, color=[OURS, PEER, PEER])
    axes.bar_label(drawn, [str(bar) for bar in bars.values()], padding=4)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set(title="A request of a dozen words, with five tools (llama.cpp: SmolLM2-135M, Q4_0)", xlabel="ms")


def _layers(axes: Axes, table: Table) -> None:
    for offset, name, colour in ((-0.2, "Needle", OURS), (0.2, "ONNX Runtime", PEER)):
        places = [place + offset for place in range(len(table))]
        drawn = axes.bar(places, [row[name].value for row in table.values()], 0.4, color=colour, label=name)
        axes.bar_label(drawn, fmt="%.1f", padding=2)
    axes.set_xticks(range(len(table)), [*table])
    axes.margins(y=0.12)
    axes.set(title="Six encoder layers", xlabel="Tokens", ylabel="ms")
    axes.legend(frameon=False)


def _tools(axes: Axes, table: Table) -> None:
    sizes = [int(label.replace(",", "")) for label in table]
    for name, style in (("First answer", ":"), ("With an index", "--"), ("Warm", "-")):
        axes.loglog(sizes, [row[name].value for row in table.values()], style, marker="o", color=OURS, label=name)
    axes.set_xticks(sizes, [*table])
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.minorticks_off()
    axes.set(title="As the catalogue grows", xlabel="Tools", ylabel="ms")
    axes.legend(frameon=False, handlelength=3.5)


def draw(tables: Mapping[str, Table], path: Path) -> None:
    """`tables` has each of PARTS."""
    with matplotlib.rc_context(
        {"axes.spines.top": False, "axes.spines.right": False, "svg.fonttype": "none", "svg.hashsalt": "needle"}
    ):
        figure = Figure(figsize=(9, 5.4), layout="constrained")
        grid = figure.add_gridspec(2, height_ratios=[1, 2])
        top, bottom = (figure.add_subfigure(grid[row]) for row in range(2))
        _requests(top.add_subplot(), tables["llama"])
        _layers(bottom.add_subplot(1, 2, 1), tables["layers"])
        _tools(bottom.add_subplot(1, 2, 2), tables["tools"])
        figure.savefig(path, metadata={"Date": None})
