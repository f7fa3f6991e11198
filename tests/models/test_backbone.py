import pytest

from facade.errors import FacadeError
from facade.models.backbone import create_backbone


def test_a_missing_download_gives_the_file_its_address_and_its_place(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("timm.create_model", offline)
    with pytest.raises(
        FacadeError, match=r"model\.safetensors from .*/timm/resnet18\.a1_in1k.*cache to"
    ):
        create_backbone("resnet18.a1_in1k", pretrained=True)


@pytest.mark.parametrize("name", ["resnet19", "local-dir:somewhere", "vit_tiny_patch16_224"])
def test_only_timms_pyramids_are_built(name):
    with pytest.raises(FacadeError, match=name):
        create_backbone(name, pretrained=False)
