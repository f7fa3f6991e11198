# One Slurm job for each run, with a task for each device. Add hydra.launcher.partition=NAME.
defaults:
  - submitit_slurm

nodes: ${trainer.num_nodes}
tasks_per_node: ${trainer.devices}
gpus_per_node: ${trainer.devices}
cpus_per_task: 8
mem_gb: 32
timeout_min: 720
