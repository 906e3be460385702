"""Building the package, and installing it beside other versions of its dependencies."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

COLAB_PINS = Path(__file__).with_name("colab-pins.txt")
UV = [sys.executable, "-m", "uv", "--quiet"]


def attempt(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


def run(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def find_python(version):
    if version == "{}.{}".format(*sys.version_info):
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    candidates = [shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python")]
    # pyenv puts a stand-in on PATH for each version, which fails unless that one is selected.
    working = (each for each in candidates if each and attempt(each, "-c", "").returncode == 0)
    return next(working, None)


@pytest.fixture(scope="session")
def repository(need, checkout, tmp_path_factory):
    """The checkout as it is now, with any changes committed, in a repository of its own."""
    need(shutil.which("git") and (checkout / ".git").exists(), "this is not a git checkout")
    need(find_spec("uv"), "uv is not installed")
    folder = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=checkout)
    for name in names.split("\0"):
        if (checkout / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(checkout / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Snapshot"]):
        run(*git, *step, cwd=folder)
    tools = tmp_path_factory.mktemp("tools")
    fetched = attempt(*UV, "pip", "install", "--python", sys.executable, "-t", tools, "hatchling")
    need(fetched.returncode == 0, f"packages cannot be fetched: {fetched.stderr}")
    return folder


@pytest.fixture(scope="session")
def wheel(repository, tmp_path_factory):
    """Built by way of the source archive, from a checkout in which the tour has been played."""
    for litter in ("moollm-play/tour/ROOM.yml", ".ipynb_checkpoints/old.ipynb"):
        (repository / "example_notebooks" / litter).parent.mkdir(parents=True)
        (repository / "example_notebooks" / litter).touch()
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--python", sys.executable, "--out-dir", folder, repository)
    [built] = folder.glob("*.whl")
    return built


@dataclass(frozen=True)
class Environment:
    """A virtual environment."""

    folder: Path

    @property
    def python(self):
        return self.folder / "bin" / "python"

    def pip(self, command, *arguments):
        return run(*UV, "pip", command, "--python", self.python, *arguments)

    def versions(self):
        listed = json.loads(self.pip("list", "--format=json"))
        return {each["name"]: each["version"] for each in listed}

    def variables(self):
        """Return the variables under which the kernel "python3" is this environment's."""
        spec = self.folder / "kernel" / "kernels" / "python3" / "kernel.json"
        spec.parent.mkdir(parents=True, exist_ok=True)
        argv = [str(self.python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        spec.write_text(json.dumps({"argv": argv, "display_name": "Python", "language": "python"}))
        return {
            "JUPYTER_PATH": str(self.folder / "kernel"),
            "IPYTHONDIR": str(self.folder / "ipython"),
            "PYTHONPATH": "",
        }


@pytest.fixture(scope="session")
def new_environment(need, tmp_path_factory):
    def new_environment(version):
        python = find_python(version)
        need(python, f"Python {version} is not installed")
        folder = tmp_path_factory.mktemp("venv")
        run(*UV, "venv", "--python", python, folder)
        return Environment(folder)

    return new_environment


@pytest.fixture(scope="session")
def colab(new_environment, wheel):
    """Colab's versions, and then the wheel with nothing to hold its installer back."""
    environment = new_environment("3.13")
    environment.pip("install", "-r", COLAB_PINS)
    environment.pip("install", f"{wheel}[gym,llm]")
    return environment
