# Hydra's own, but it refuses a sweep in which two jobs are the same.
defaults:
  - basic

_target_: facade.training.sweeper.CheckingSweeper
