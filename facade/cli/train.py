"""`facade train`."""

import typer


def train(context: typer.Context) -> None:
    """Train and score a model. Takes Hydra overrides."""
    from facade.training.launch import main

    main(context.args)
