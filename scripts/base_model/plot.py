"""The model card's plot: what raising `min_confidence` buys and costs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from needle.scoring import Outcome

MARKED = (0.7, 0.9)
FEWEST = 20  # The error among fewer calls than this is noise.


def plot_error_against_coverage(sets: Mapping[str, Sequence[Outcome]], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, outcomes in sets.items():
        acted = [each for each in outcomes if each.response["function_calls"]]
        acted.sort(key=lambda each: -(each.response["confidence"] or 0))
        wanted = sum(bool(each.case.calls) for each in outcomes)
        coverage = 100 * np.cumsum([bool(each.case.calls) for each in acted]) / wanted
        error = 100 * np.cumsum([not each.right for each in acted]) / np.arange(1, len(acted) + 1)
        (line,) = axes.plot(coverage[FEWEST:], error[FEWEST:], label=name)
        for threshold in MARKED:
            last = sum((each.response["confidence"] or 0) >= threshold for each in acted) - 1
            if last >= FEWEST:
                axes.plot(coverage[last], error[last], "o", color=line.get_color())
                axes.annotate(str(threshold), (coverage[last], error[last]), (-14, 6), textcoords="offset points")
    axes.set(xlabel="Actionable requests acted on (%)", ylabel="Wrong among those acted on (%)", xlim=(0, 100))
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "needle"}):
        figure.savefig(path, metadata={"Date": None})
