"""The public data sets: how each is read, and where it comes from."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from facade.data.clutter import clutter_records
from facade.data.readers import class_maps
from facade.data.readers.cmp import GROUPS, read_cmp
from facade.data.readers.deepwindows import read_deepwindows
from facade.data.readers.labelled import read_labelled
from facade.data.readers.petersburg import read_petersburg
from facade.data.readers.record import Record
from facade.data.readers.street import read_street
from facade.data.readers.walls import read_walls
from facade.data.synthetic import synthetic_records
from facade.errors import FacadeError
from facade.files import find_files, read_dotenv


@dataclass(frozen=True)
class Source:
    read: Callable[[Path], list[Record]]
    archives: dict[str, str | None] = field(default_factory=dict)  # address to SHA-256, if known
    by_hand: str = ""  # how to get a set that has no public address


_CMP = "https://cmp.felk.cvut.cz/~tylecr1/facade/CMP_facade_DB"
_ETRIMS = "https://www.ipb.uni-bonn.de/projects/etrims_db/downloads/etrims-db_v1.zip"
_GRAZ = "http://www.vision.ee.ethz.ch/~rhayko/paper/cvpr2012_riemenschneider_lattice"
_ARTDECO = "https://github.com/raghudeep/ParisArtDecoFacadesDataset"

OWN_LABELS = "custom"  # the set, and the group, of a user's own folder
MERGED = ("cmp", "etrims", "ecp", "graz50", "ruemonge", "artdeco")
SOURCES = {
    "clutter": Source(lambda _: clutter_records()),
    "synthetic": Source(lambda _: synthetic_records()),
    "cmp": Source(
        read_cmp,
        {
            f"{_CMP}_base.zip": "5cff59b2156dad44e00777ee43960357b44c1522bd2f8701e52bc6026305a29a",
            f"{_CMP}_extended.zip": None,
        },
    ),
    "etrims": Source(
        class_maps.read_etrims,
        {_ETRIMS: "cc69aa500375e2add7f19c3490be4bf8838eef25f201b4e673c63837e0785ddf"},
    ),
    "ecp": Source(
        class_maps.read_ecp,
        {
            "http://vision.mas.ecp.fr/Personnel/teboul/files/cvpr2010.zip": None,
            "http://martinovi.ch/datasets/ECP_newAnnotations.zip": None,
        },
    ),
    "graz50": Source(class_maps.read_graz50, {f"{_GRAZ}/graz50_facade_dataset.zip": None}),
    "artdeco": Source(class_maps.read_artdeco, {f"{_ARTDECO}/archive/HEAD.zip": None}),
    "ruemonge": Source(
        class_maps.read_ruemonge,
        by_hand="ask its authors (Riemenschneider et al., ETH Zurich) for RueMonge 2014",
    ),
    "street": Source(
        read_street,
        by_hand="export building-facade-segmentation-instance from Roboflow Universe as COCO",
    ),
    "petersburg": Source(
        read_petersburg,
        by_hand="copy https://github.com/Urban-Research-Lab/building-facades-advertising-dataset",
    ),
    "walls": Source(read_walls, by_hand="gather the photos that docs/data.md lists"),
    "deepwindows": Source(
        read_deepwindows,
        by_hand="follow the link at https://github.com/SunYW0108/DeepWindows",
    ),
}
# What a record's `group` may be.
GROUP_NAMES = (*(name for name in SOURCES if name != "cmp"), *GROUPS.values(), OWN_LABELS)


def source_named(name: str) -> Source:
    if name not in SOURCES:
        raise FacadeError(f"{name} is not one of the data sets: {', '.join(SOURCES)}")
    return SOURCES[name]


def data_folder() -> Path:
    """The folder that holds the data sets: FACADE_DATA, also from .env, or else ./data."""
    read_dotenv()
    return Path(os.environ.get("FACADE_DATA") or "data").expanduser()


def how_to_get(name: str, folder: Path) -> str:
    source = SOURCES[name]
    if source.archives:
        return f"run `facade data download {name}`"
    return f"{source.by_hand}, and unpack it into {folder}"


def read_any(root: Path) -> list[Record]:
    """A labelling tool's folder or file, one of the papers' sets by name, or a folder of those."""
    root = root.expanduser()
    if not root.exists():
        raise FacadeError(f"{root}: no such folder or file")
    records = _papers_sets(root) or read_labelled(root, OWN_LABELS)
    if not records:
        raise FacadeError(
            f"{root} holds no labels: COCO, YOLO, LabelMe, VIA, CVAT, Label Studio, Pascal VOC, "
            "mask PNGs or a table of boxes"
        )
    return records


def _papers_sets(root: Path) -> list[Record]:
    folders = {name: root if root.resolve().name == name else root / name for name in MERGED}
    return [
        record
        for name, folder in folders.items()
        if not find_files(folder, [".json", ".yaml"])  # or it is a converted copy
        for record in SOURCES[name].read(folder)
    ]
