"""The package's own place, version and modules."""

import importlib
import re
from importlib import metadata
from pathlib import Path
from pkgutil import iter_modules

PACKAGE = Path(__file__).resolve().parent.parent
PROJECT_ROOT = PACKAGE.parent.parent if PACKAGE.parent.name == "src" else PACKAGE
"""Clients start a server in any folder, so paths begin here. Once installed, it is the package."""

# Python 3.10 has no TOML parser.
PROJECT_VERSION = re.compile(
    r"""^\[project\].*\n(?:(?!\[).*\n)*?[ \t]*version[ \t]*=[ \t]*["']([^"']+)""", re.MULTILINE
)


def package_version() -> str:
    """The version in pyproject.toml, or else that of the installed distribution."""
    manifest = PROJECT_ROOT / "pyproject.toml"
    if manifest.is_file() and (found := PROJECT_VERSION.search(manifest.read_text("utf-8-sig"))):
        return found[1]
    try:
        return metadata.version(PACKAGE.name)
    except metadata.PackageNotFoundError:
        names = metadata.packages_distributions().get(PACKAGE.name)
        return metadata.version(names[0]) if names else "0.0.0"


def import_folder(*path: str) -> None:
    """Import each module in this folder of the package, and in the folders below it."""
    folder = PACKAGE.joinpath(*path)
    # `iter_modules` leaves out a folder that has no __init__.py.
    folders = {one.name for one in folder.glob("*") if one.name.isidentifier() and one.is_dir()}
    modules = {module.name for module in iter_modules([str(folder)])}
    for name in sorted(modules | folders - {"__pycache__"}):
        importlib.import_module(".." + ".".join((*path, name)), __package__)
        import_folder(*path, name)
