# One job on each GPU of a workstation. Set n_jobs to their number.
defaults:
  - joblib

n_jobs: 2
