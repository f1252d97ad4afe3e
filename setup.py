"""Builds the egg for scrapyd-deploy, which always uses setuptools. Wheels do not use this file."""

import os
import shutil
import tempfile
from pathlib import Path

from setuptools import find_packages, setup

from linkspider import __version__

# Scrapyd puts an egg last on the path, behind any copy that was installed for its dependencies.
ENTRY = """\
import os
import sys

sys.path.insert(0, os.path.dirname(__file__))
from settings.default import *
"""

# In a copy, so that the checkout stays clean and pyproject.toml does not apply.
root = Path(__file__).resolve().parent
with tempfile.TemporaryDirectory() as folder:
    for name in ("linkspider", "settings"):
        shutil.copytree(
            root / name, Path(folder, name), ignore=shutil.ignore_patterns("__pycache__")
        )
    Path(folder, "linkspider_egg.py").write_text(ENTRY)
    os.chdir(folder)
    try:
        setup(
            name="linkspider-egg",
            version=__version__,
            packages=find_packages(),
            package_data={"": ["*.html", "*.css", "*.js", "static/*"]},
            py_modules=["linkspider_egg"],
            entry_points={"scrapy": ["settings = linkspider_egg"]},
            zip_safe=True,
        )
    finally:
        os.chdir(root)
