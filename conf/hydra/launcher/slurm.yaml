# One Slurm job for each run, with a task for each device. Add hydra.launcher.partition=NAME.
defaults:
  - submitit_slurm

_target_: facade.training.slurm.SlurmLauncher
nodes: ${trainer.num_nodes}
tasks_per_node: ${devices_asked:${trainer.devices}}
gpus_per_node: ${devices_asked:${trainer.devices}}
cpus_per_task: 8
mem_gb: 32
timeout_min: 720
max_num_timeout: 20 # times that a job is requeued at its limit, and resumes
