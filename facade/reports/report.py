"""`facade report`: a sweep's table and chart, written beside its runs."""

from pathlib import Path

from facade.files import replacing, write_text
from facade.locking import locked
from facade.reports.chart import relations_chart
from facade.reports.sweep import read_sweep
from facade.reports.table import make_table
from facade.results.tables import write_table
from facade.written import rewriting


def write_report(root: Path) -> None:
    sweep, out = read_sweep(root), root.expanduser() / "report"
    table, chart = make_table(sweep), relations_chart(sweep)
    names = ["table.md", "table.tex", "table.csv", *(["relations.png"] if chart else [])]
    with locked(out, "facade report"), rewriting(out, names):
        write_text(out / "table.md", table.markdown())
        write_text(out / "table.tex", table.latex())
        columns = list({key: None for row in table.rows for key in row})
        write_table(out / "table.csv", columns, table.rows)
        if chart:
            with replacing(out / "relations.png") as partial:
                chart.savefig(partial, dpi=150)
    print(table.markdown())
    print(f"Written to {out}")
