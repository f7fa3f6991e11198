"""`facade report`: a sweep's table and chart, written beside its runs."""

from pathlib import Path

from facade.files import write_text
from facade.reports.chart import relations_chart
from facade.reports.sweep import read_sweep
from facade.reports.table import make_table
from facade.results.tables import write_table


def write_report(root: Path) -> None:
    sweep, out = read_sweep(root), root.expanduser() / "report"
    table = make_table(sweep)
    write_text(out / "table.md", table.markdown())
    write_text(out / "table.tex", table.latex())
    write_table(
        out / "table.csv", list({key: None for row in table.rows for key in row}), table.rows
    )
    if chart := relations_chart(sweep):
        chart.savefig(out / "relations.png", dpi=150)
    print(table.markdown())
    print(f"Written to {out}")
