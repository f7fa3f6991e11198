"""Train and score a model: `python train.py model=deepwindows data=merged`."""

from facade.errors import exit_on_error

with exit_on_error():  # an install for predicting alone is told what it lacks
    from facade.training.launch import main

if __name__ == "__main__":
    main()
