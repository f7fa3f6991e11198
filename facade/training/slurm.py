"""`hydra/launcher=slurm`: submitit's launcher, but each job asks for its own devices."""

from collections.abc import Sequence
from itertools import groupby
from multiprocessing.pool import ThreadPool
from typing import Any

from hydra.core.utils import JobReturn
from hydra_plugins.hydra_submitit_launcher import submitit_launcher
from omegaconf import OmegaConf
from submitit.core.utils import UncompletedJobError

from facade.errors import FacadeError


class SlurmLauncher(submitit_launcher.SlurmLauncher):
    def launch(
        self, job_overrides: Sequence[Sequence[str]], initial_job_idx: int
    ) -> Sequence[JobReturn]:
        """Jobs in a row that ask for the same make one array. All are submitted at once."""
        arrays, first = [], initial_job_idx
        for request, members in groupby(job_overrides, self._request):
            jobs = list(members)
            arrays.append((request, jobs, first))
            first += len(jobs)
        try:
            with ThreadPool(len(arrays)) as pool:
                return [job for array in pool.starmap(self._submit, arrays) for job in array]
        except UncompletedJobError as error:
            logs = self.params["submitit_folder"].removesuffix("%j")
            raise FacadeError(f"{str(error).splitlines()[0]}; its log is in {logs}") from error

    def _request(self, overrides: Sequence[str]) -> Any:
        assert self.config and self.hydra_context
        job = self.hydra_context.config_loader.load_sweep_config(self.config, list(overrides))
        request: Any = OmegaConf.to_container(job.hydra.launcher, resolve=True)
        return {key: request[key] for key in self.params}

    def _submit(self, request: Any, jobs: list[Sequence[str]], first: int) -> Sequence[JobReturn]:
        assert self.config and self.hydra_context and self.task_function
        launcher = submitit_launcher.SlurmLauncher(**request)
        launcher.setup(
            hydra_context=self.hydra_context, task_function=self.task_function, config=self.config
        )
        return launcher.launch(jobs, first)
