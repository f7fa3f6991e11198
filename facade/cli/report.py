"""`facade report`."""

from pathlib import Path


def report(runs_dir: Path) -> None:
    """Turn a sweep into the papers' table and chart."""
    from facade.reports.report import write_report

    write_report(runs_dir)
