import ast
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
OPTIONAL = {"openai", "ray"}
INDIRECT = {"defusedxml"}  # openpyxl imports it when it is there.


def required():
    lines = ProjectMetadata(str(ROOT), PluginManager()).core.dependencies
    return {canonicalize_name(r.name): r for r in map(Requirement, lines)}


def imported():
    for file in (ROOT / "biascore").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")[0]


def test_the_dependencies_are_the_libraries_that_the_package_imports():
    modules = set(imported()) - sys.stdlib_module_names - OPTIONAL - {"biascore"}
    makers = packages_distributions()
    used = {canonicalize_name(makers[module][0]) for module in modules}
    assert used == required().keys() - INDIRECT


def test_the_package_takes_any_build_of_a_range_of_torch():
    torch = required()["torch"]
    assert not torch.url
    assert all(version in torch.specifier for version in ("2.10.0", "2.13.0+cpu", "2.14.1+cu130"))
