"""Starting a network from trained weights, whose classes may differ."""

import logging

from facade.errors import FacadeError
from facade.models.trained import TrainedNetwork

log = logging.getLogger(__name__)


def transfer(source: TrainedNetwork, target: TrainedNetwork) -> None:
    """Copy every layer. Output rows are matched by class name; new classes keep their start."""
    theirs, ours = source.description, target.description
    if theirs.architecture != ours.architecture:
        raise FacadeError(f"init_from holds a {theirs.architecture}, not a {ours.architecture}")
    known, state = source.network.state_dict(), target.network.state_dict()
    old_rows, new_rows = source.network.output_layers(), target.network.output_layers()
    for name in sorted(known.keys() & state.keys()):
        adapted = target.network.adapted(name, known[name])
        pairs = [(adapted, state[name])]
        if (layer := name.rpartition(".")[0]) in new_rows:
            old = dict(zip(old_rows[layer], adapted.chunk(len(old_rows[layer])), strict=True))
            new = zip(new_rows[layer], state[name].chunk(len(new_rows[layer])), strict=True)
            pairs = [(old[label], rows) for label, rows in new if label in old]
        for trained, fresh in pairs:
            if trained.shape != fresh.shape:
                changed = [
                    f"model.{k}={v}" for k, v in theirs.options.items() if ours.options.get(k) != v
                ]
                raise FacadeError(
                    f"init_from does not fit this network: it has {', '.join(changed)}"
                )
            fresh.copy_(trained)
    if fresh_layers := state.keys() - known.keys():
        log.info("init_from lacks %d of %d tensors; they start anew", len(fresh_layers), len(state))
    if unused := known.keys() - state.keys():
        log.warning(
            "%d tensors of init_from have no place here, such as %s", len(unused), min(unused)
        )
