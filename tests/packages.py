"""Installing the example feature, and made-up ones, into a folder of their own."""

import shutil
import subprocess
import sys


def install_weather(checkout, folder):
    """Build and install examples/moollm_weather, and return the folder to put on the path."""
    source = shutil.copytree(checkout / "examples/moollm_weather", folder / "source")
    install = [sys.executable, "-m", "uv", "--quiet", "pip", "install", "--no-deps"]
    subprocess.run(
        [*install, "--python", sys.executable, "-t", folder / "site", source], check=True
    )
    return folder / "site"


def add_feature(site, name, code):
    """Lay out a feature of one module as an installer would."""
    (info := site / f"{name}-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[moollm_nb.features]\n{name} = {name}\n")
    (site / f"{name}.py").write_text(f"from moollm_nb.extend import *\n{code}")
