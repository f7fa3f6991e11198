"""Train and score a model: `python train.py model=deepwindows data=merged`."""

from facade.training.launch import main

if __name__ == "__main__":
    main()
