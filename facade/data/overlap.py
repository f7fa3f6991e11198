"""Photos that belong to several of a run's data sets."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from facade.data.readers.record import Record
from facade.data.splits import Parts
from facade.structures import ClassMap, Instances, Sample


def without_overlap(parts: Parts) -> Parts:
    """Train on each photo once, with all its labels, and on none that any set holds out."""
    held_out = {record.photo for record in parts["val"] + parts["test"] if record.photo}
    copies = defaultdict(list)
    for record in parts["train"]:
        if record.photo not in held_out:
            copies[record.photo or (record.group, record.name)].append(record)
    return parts | {"train": [_one_record(records) for records in copies.values()]}


def _one_record(records: list[Record]) -> Record:
    return replace(records[0], load=partial(_joined, records)) if records[1:] else records[0]


def _joined(records: list[Record]) -> Sample:
    """The first set's labels, and from the others those that it lacks."""
    sample, *others = (record.load() for record in records)
    for other in others:
        added = other.instances.named(*other.labelled - sample.labelled)
        sample = replace(
            sample,
            instances=Instances.concatenate([sample.instances, added]),
            class_map=_with_painted(sample, added, other.labelled - sample.labelled),
            labelled=sample.labelled | other.labelled,
            walls=other.walls if sample.walls is None else sample.walls,
            hidden=other.hidden if sample.hidden is None else sample.hidden,
        )
    return sample


def _with_painted(sample: Sample, added: Instances, classes: frozenset[str]) -> ClassMap:
    names = tuple(dict.fromkeys([*sample.class_map.names, *sorted(classes)]))
    ids = sample.class_map.ids.copy()
    added.paint(ids, [names.index(label) for label in added.labels])
    return ClassMap(ids, names)
