"""The papers' own figures, and how our protocol differs from theirs."""

from facade.data.catalog import MERGED
from facade.reports.settings import Config

# Sun et al. 2022, Tables 2 to 5: box and mask AP in %, by RPN attention, relations and rival.
DEEPWINDOWS = {
    (None, 0, None): (53.1, 53.7),
    ("cls_am", 0, None): (53.8, 54.4),
    ("cls_am_reg_am", 0, None): (53.3, 53.9),
    ("am_cls_reg", 0, None): (52.6, 53.2),
    ("cls_am", 1, None): (55.0, 55.3),
    ("cls_am", 2, None): (55.2, 55.6),
    ("cls_am", 4, None): (55.3, 55.7),
    ("cls_am", 8, None): (55.7, 56.3),
    ("cls_am", 16, None): (55.5, 55.9),
    ("cls_am", 32, None): (56.4, 56.7),
    ("cls_am", 64, None): (56.2, 56.2),
    (None, 1, None): (54.0, 54.3),
    (None, 2, None): (54.8, 54.8),
    (None, 4, None): (54.8, 55.2),
    (None, 8, None): (56.0, 56.1),
    (None, 16, None): (56.0, 56.2),
    (None, 32, None): (56.2, 56.1),
    (None, 64, None): (56.6, 56.6),
    (None, 0, "cbam"): (53.2, 54.0),
    (None, 0, "non_local"): (53.6, 54.1),
    (None, 0, "global_context"): (54.4, 54.8),
}
# Its Table 6, for the full model.
PIXEL_ACCURACY = {"etrims": 96.5, "ecp": 97.2, "cmp": 96.5, "graz50": 95.2, "artdeco": 96.1}
# Schmitz and Mayer 2016, Table 4.
PATCH_CONVNET = {"accuracy": 85.0, "precision": 83.0, "recall": 81.0, "f1": 82.0}


def published(config: Config) -> dict[str, float]:
    """In %, by the name of our score, for a run that has a counterpart in a paper."""
    model, sets = config["model"], config["data"]["sets"]
    if "_target_" in model:
        return {}
    if model["architecture"] == "patch_convnet":
        as_published = model["skip"] and config["augment"]["zoom"][0] < config["augment"]["zoom"][1]
        return PATCH_CONVNET if sets == ["etrims"] and as_published and config["transfer"] else {}
    if model["architecture"] != "mask_rcnn" or model["attention_channels"] != "mlp":
        return {}
    key = model["attention"], model["relations"], model.get("rival")
    if key in DEEPWINDOWS and (sets == ["deepwindows"] or set(sets) == set(MERGED)):
        return dict(zip(("ap_box_100", "ap_mask_100"), DEEPWINDOWS[key], strict=True))
    if key == ("cls_am", 32, None) and len(sets) == 1 and sets[0] in PIXEL_ACCURACY:
        return {"pixel_accuracy": PIXEL_ACCURACY[sets[0]]}
    return {}


def protocol_differences(config: Config, steps: float) -> list[str]:
    model = config["model"]
    if model["architecture"] == "patch_convnet":
        notes = ["The paper's facades are cut out and rectified by hand; ours are cropped."]
        if not (model["encoder"] == "alexnet" and config["pretrained"]) or config["init_from"]:
            notes.append("The paper's encoder starts from ImageNet; this one does not.")
        return notes
    notes = [
        "The paper's figures come from one seed.",
        "Our weights are chosen on val, and the paper has no val split.",
    ]
    if config["data"]["sets"] != ["deepwindows"]:
        notes.append("The paper has its own split and instance labels, so this is not its test.")
    if config["size"] != "paper":
        notes.append(f"The paper's network is a ResNet-50; this is size={config['size']}.")
    if config["augment"]["crop"]:
        notes.append("The paper trains on whole photos; this run trains on crops.")
    if config["augment"].get("colour") or config["augment"].get("aspect", 1) != 1:
        notes.append("This run also varies colour or aspect, which the paper does not.")
    if model["trained_masks"]:
        notes.append(f"A step trains at most {model['trained_masks']} masks; the paper's, all.")
    if config.get("learn") == ["box_head"]:
        notes.append("The paper trains the whole network; this run, the box head alone.")
    if steps != 90_000:
        notes.append("The paper trains for 90,000 steps.")
    if (model["sampled_rois"] is None) != (model["relations"] > 0):
        notes.append("The paper samples RoIs only in the models without relations.")
    return notes
