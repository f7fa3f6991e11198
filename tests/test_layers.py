import ast
from pathlib import Path

import facade

# Top first. Every module and package is listed.
LAYERS = """
    cli __init__ review survey training reports deploy inference results measure data evaluation
    viz models batches classes images coco structures progress written locking files memory
    errors
""".split()  # noqa: SIM905


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, layer, *_ in (f"{prefix}{name.name}.".split(".") for name in node.names):
                if package == "facade":
                    yield layer if layer in LAYERS else "__init__"


def test_imports_point_one_way():
    root = Path(facade.__file__).parent
    upward = [
        (str(path), layer)
        for path in root.rglob("*.py")
        for own in [LAYERS.index(path.relative_to(root).parts[0].removesuffix(".py"))]
        for layer in imported_layers(path)
        if LAYERS.index(layer) < own
    ]
    assert not upward
