"""The LightningModule that trains any of the models."""

from dataclasses import replace
from typing import Any

import torch
from pytorch_lightning import LightningModule
from torch import Tensor

from facade.batches import Batch
from facade.errors import FacadeError
from facade.evaluation.average_precision import best_threshold
from facade.evaluation.scores import Comparison, compare, summarise
from facade.models.trained import TrainedNetwork
from facade.structures import Sample
from facade.training.budget import Budget
from facade.training.schedule import Schedule


class Learner(LightningModule):
    def __init__(
        self,
        model: TrainedNetwork,
        schedule: Schedule,
        budget: Budget,
        learns_objects: bool,
        keeps_threshold: bool,
    ) -> None:
        super().__init__()
        self.learns_objects = learns_objects
        self.chooses_threshold = learns_objects and not keeps_threshold
        self.network, self.description = model.network, model.description
        self.schedule, self.budget = schedule, budget
        self.comparisons: list[Comparison] = []
        self.val_score = "", 0.0  # the one that chooses the weights, with its name

    @property
    def model(self) -> TrainedNetwork:
        return TrainedNetwork(self.network, self.description)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["names"] = {
            "classes": self.description.classes,
            "regions": self.description.regions,
        }
        checkpoint["options"] = self.description.options
        checkpoint["min_score"] = self.description.min_score

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return self.schedule.create_optimizer(self.network)

    def transfer_batch_to_device(self, batch: Any, device: torch.device, index: int) -> Any:
        # Whole photos stay in NumPy; the network resizes and moves them itself.
        return super().transfer_batch_to_device(batch, device, index) if self.training else batch

    def training_step(self, batch: Batch) -> Tensor:
        factor = self.schedule.factor(self.budget.progress)
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = group["peak_lr"] * factor
        losses = self.network.batch_losses(batch)
        loss = torch.stack(list(losses.values())).sum()
        if self.trainer.strategy.reduce_boolean_decision(not loss.isfinite(), all=False):
            raise FacadeError(
                f"the loss is not finite at step {self.global_step + 1}, so the run stopped and "
                "kept its last good checkpoint; try a lower schedule.lr"
            )
        logged = {f"train/loss_{name}": value for name, value in losses.items()}
        self.log_dict(logged | {"train/loss": loss, "train/lr": self.schedule.lr * factor})
        return loss

    def validation_step(self, photos: list[Sample]) -> None:
        # At the precision of the test and of every later use, not at that of training.
        with torch.autocast(self.device.type, enabled=False):
            for photo in photos:
                prediction = self.model.predict(photo.image)
                self.comparisons.append(compare(photo, prediction, self.description.classes))

    def on_validation_epoch_end(self) -> None:
        shares: list[Any] = [self.comparisons] * self.trainer.world_size
        if self.trainer.world_size > 1:
            torch.distributed.all_gather_object(shares, self.comparisons)
        self.comparisons = []
        # Processes pad their shares of the photos with repeats.
        photos = list({(c.dataset, c.name): c for share in shares for c in share}.values())
        scores = summarise(photos, self.description.classes)
        keys = ["ap_mask", "f1"] if self.learns_objects else ["wall_iou"]
        key = next(filter(scores.__contains__, keys), keys[-1])
        self.val_score = key, scores.get(key, 0.0)
        logged = {f"val/{name}": value for name, value in scores.items()}
        self.log_dict(logged, logger=False)  # for callbacks that watch a score
        if self.logger:
            self.logger.log_metrics(logged, self.global_step)
        objects = [photo.objects for photo in photos if photo.objects]
        if self.chooses_threshold and objects and (threshold := best_threshold(objects)):
            self.description = replace(self.description, min_score=threshold)
