"""What a part of the benchmark reports, and how that is shown."""

import math
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def met(self) -> bool | None:
        """None where there is no target."""
        if self.at_most is not None:
            return self.value <= self.at_most
        return None if self.at_least is None else self.value >= self.at_least

    @property
    def target(self) -> str:
        if self.at_most is not None:
            return f"at most {self._with_unit(f'{self.at_most:g}')}"
        return f"at least {self._with_unit(f'{self.at_least:g}')}"

    def __str__(self) -> str:
        """To three significant digits, or to the unit."""
        whole = isinstance(self.value, int) or not self.value
        decimals = 0 if whole else min(3, max(0, 2 - math.floor(math.log10(abs(self.value)))))
        return self._with_unit(f"{self.value:,.{decimals}f}")

    def _with_unit(self, number: str) -> str:
        return number + self.unit if self.unit in ("", "×", "%") else f"{number} {self.unit}"


Table = dict[str, dict[str, Figure]]  # By row, then by column. A row has at most one target.


def to_markdown(heading: str, table: Table) -> str:
    """Padded, so that it reads in a terminal too."""
    rows = [{heading: label, **_cells(figures)} for label, figures in table.items()]
    names = dict.fromkeys(name for row in rows for name in row)
    columns = sorted(names, key=lambda name: name in ("Target", "Met"))
    lines = [columns, *([row.get(name, "") for name in columns] for row in rows)]
    widths = [max(3, *map(len, cells)) for cells in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def to_json(table: Table) -> dict[str, Any]:
    return {label: {name: _members(figure) for name, figure in row.items()} for label, row in table.items()}


def _cells(figures: dict[str, Figure]) -> dict[str, str]:
    cells = {name: str(figure) for name, figure in figures.items()}
    for figure in figures.values():
        if figure.met is not None:
            cells |= {"Target": figure.target, "Met": "yes" if figure.met else "**no**"}
    return cells


def _members(figure: Figure) -> dict[str, Any]:
    return {key: value for key, value in {**asdict(figure), "met": figure.met}.items() if value is not None}
