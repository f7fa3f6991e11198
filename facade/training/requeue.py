"""A Slurm job that is put back in the queue, and then runs its command line again."""

import os
import subprocess
from pathlib import Path

MARK = ".slurm-{}"  # in the folder of each run that a job has started


def job_id() -> str | None:
    if array := os.environ.get("SLURM_ARRAY_JOB_ID"):
        return f"{array}_{os.environ.get('SLURM_ARRAY_TASK_ID')}"
    return os.environ.get("SLURM_JOB_ID")


def requeue() -> None:
    subprocess.run(["scontrol", "requeue", str(job_id())], check=False)


def mark(folder: Path) -> None:
    if job := job_id():
        (folder / MARK.format(job)).touch()


def earlier_folders(offered: Path) -> list[Path]:
    """Where a restarted job may have trained before. A folder named by the time has changed."""
    if os.environ.get("SLURM_RESTART_COUNT", "0") == "0":
        return []
    marks = offered.parent.glob(f"*/{MARK.format(job_id())}")
    return [offered, *sorted(path.parent for path in marks)]
