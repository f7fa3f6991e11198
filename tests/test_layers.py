import re
from pathlib import Path

import facade

# Top first. Modules that are not listed lie below all of these.
LAYERS = [
    "cli",
    "training",
    "inference",
    "reports",
    "outputs",
    "measure",
    "data",
    "models",
    "viz",
    "evaluation",
]


def depth(name):
    return LAYERS.index(name) if name in LAYERS else len(LAYERS)


def test_imports_point_one_way():
    root = Path(facade.__file__).parent
    upward = [
        (str(path), imported)
        for path in set(root.rglob("*.py")) - {root / "__init__.py"}
        for imported in re.findall(r"from facade\.(\w+)", path.read_text("utf-8"))
        if depth(imported) < depth(path.relative_to(root).parts[0].removesuffix(".py"))
    ]
    assert not upward
