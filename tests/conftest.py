"""What every test shares: a scratch working folder, the real worlds, and the rule on skipping."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from moollm_nb.features import installed

pytest_plugins = ["tests.platforms", "tests.worlds", "tests.accounts", "tests.environments"]

CHECKOUT = Path(__file__).resolve().parent.parent
CORE = ("storage", "chat", "world", "rules", "commands", "render")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def need():
    """`need(condition, reason)` skips on a machine that lacks something. In CI it fails."""

    def need(condition, reason):
        if not condition:
            pytest.skip(reason)

    return need


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return forbid_skipping_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return forbid_skipping_in_ci((yield))


def forbid_skipping_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def real_worlds(need):
    """The folder of real MOOLLM worlds beside the checkout. Read it; never write to it."""
    folder = CHECKOUT.parent / "shared" / "worlds"
    need(folder.is_dir(), f"the real MOOLLM worlds are not at {folder}")
    return folder


@pytest.fixture(autouse=True)
def _test_the_core_alone(request, monkeypatch):
    """The core's own tests run with no feature loaded, unless one is marked `with_features`."""
    is_core = request.path.relative_to(CHECKOUT).parts[1] in CORE
    if is_core and not request.node.get_closest_marker("with_features"):
        monkeypatch.setattr(installed, "BUILT_IN", ())


@pytest.fixture(autouse=True)
def _keep_to_scratch_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Keep play copies out of the checkout, and chat logs out of the user's home."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SIMPLE_AGENT_ROOM_DIR", str(tmp_path_factory.mktemp("chat")))
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
