defaults:
  - _self_
  - model: deepwindows
  - size: small
  - recipe: ${model}/${size}
  - overview: null # for dense: a look at the whole photo, which also finds walls
  - data: synthetic
  - optional tuning: ${size}_${data}
  - logger: csv
  - experiment: null
  - row: null # of an experiment whose rows differ in several keys
  - override hydra/job_logging: stdout
  - override hydra/sweeper: checking

split: paper
seed: 0
resume: null # a run's folder
init_from: null # a weights file, a run's folder, or shipped
pretrained: true # start from ImageNet weights, where the encoder has any
transfer: true # false starts at random, whatever init_from and pretrained say
learn: null # by default objects and walls, as far as they are labelled; also encoder, or box_head
min_score: null # the threshold that the weights keep; by default the one with the best F1 on val
feature_folder: null # keeps a frozen encoder's features for later runs
workers: null # loader processes: none on a CPU, up to 8 for each GPU
callbacks: {} # Lightning callbacks of your own, each under a name and with a _target_

trainer:
  max_steps: null # with neither limit, a run takes schedule.steps
  max_time: null # DD:HH:MM:SS
  accelerator: auto
  devices: 1
  num_nodes: 1
  strategy: auto
  precision: auto # mixed on a GPU, and on a CPU that has bfloat16
  accumulate_grad_batches: null # batches in a step; by default one
  gradient_clip_val: null
  sync_batchnorm: null
  val_check_interval: 2500 # steps; val is also scored at the end
  limit_val_batches: null # a batch is one photo
  limit_test_batches: null
  log_every_n_steps: 10
  profiler: null # simple, advanced or pytorch
  checkpoint_seconds: 60

hydra:
  run:
    dir: runs/${now:%Y-%m-%d_%H-%M-%S-%f}_${hydra:runtime.choices.model}_${hydra:runtime.choices.data}
  sweep:
    dir: runs/${now:%Y-%m-%d_%H-%M-%S-%f}_sweep
  # Hydra would write into a folder before we can see whether it holds a run.
  output_subdir: null
  job_logging:
    root:
      level: WARNING
    loggers:
      facade:
        level: INFO
