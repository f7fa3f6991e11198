"""A table of scores as Markdown and LaTeX."""

import re
from dataclasses import dataclass

LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "±": r"$\pm$",
}

Row = dict[str, str | float | None]


@dataclass(frozen=True)
class Table:
    """Figures are in %. Each score has a mean, a `_deviation` and maybe a `_published` value."""

    scores: dict[str, str]
    rows: list[Row]
    notes: list[str]

    def cells(self) -> list[list[str]]:
        header = ["Variant", "Runs", "Steps", *self.scores.values(), "Against the first [95%]"]
        lines = [
            [
                str(row["variant"]),
                str(row["runs"]),
                f"{row['steps']:.0f}",
                *(_score(row, key) for key in self.scores),
                _difference(row),
            ]
            for row in self.rows
        ]
        return [header, *lines]

    def markdown(self) -> str:
        def text(cell: str) -> str:
            return re.sub(r"([\\`*|<>\[\]&!])", r"\\\1", " ".join(cell.split()))

        header, *lines = [f"| {' | '.join(map(text, line))} |" for line in self.cells()]
        rule = "|---" * len(self.cells()[0]) + "|"
        return "\n".join(
            [header, rule, *lines, "", *(f"- {text(note)}" for note in self.notes), ""]
        )

    def latex(self) -> str:
        def text(cell: str) -> str:
            return re.sub(
                r"[\\~^±&%$#_{}]", lambda m: LATEX.get(m[0], f"\\{m[0]}"), " ".join(cell.split())
            )

        header, *lines = [
            " & ".join(f"{{{text(cell)}}}" for cell in line) + r" \\" for line in self.cells()
        ]
        begin = rf"\begin{{tabular}}{{l{'r' * (len(self.cells()[0]) - 1)}}}"
        notes = [f"% {text(note)}" for note in self.notes]
        return "\n".join(
            [begin, r"\hline", header, r"\hline", *lines, r"\hline", r"\end{tabular}", *notes, ""]
        )

    def _repr_markdown_(self) -> str:
        return self.markdown()


def _score(row: Row, key: str) -> str:
    mean, deviation, paper = (row.get(key + suffix) for suffix in ("", "_deviation", "_published"))
    text = "-" if mean is None else f"{mean:.1f}"
    if deviation is not None:
        text += f" ± {deviation:.1f}"
    return f"{text} ({paper})" if paper else text


def _difference(row: Row) -> str:
    if row.get("difference") is None:
        return "-"
    return f"{row['difference']:+.1f} [{row['difference_low']:+.1f}, {row['difference_high']:+.1f}]"
