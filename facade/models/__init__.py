import sys
from importlib import import_module

# timm imports wandb, if it can, for a script of its own. That costs each prediction a second.
if "wandb" not in sys.modules:
    sys.modules["wandb"] = None  # type: ignore[assignment]
    try:
        import_module("timm")
    finally:
        del sys.modules["wandb"]
