import os
from itertools import count

import pytest

import moollm_nb
from moollm_nb.conversation import Agent, Conversation, Model
from tests.conversation.service import Service

SETTINGS = ("MOOLLM_API_KEY", "MOOLLM_IMAGE_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL")


def pytest_collection_modifyitems(config, items):
    """The tests that need a real model run only when they are told where it is."""
    if not os.environ.get("MOOLLM_TEST_BASE_URL"):
        opt_in = [each for each in items if each.path.name == "test_real_model.py"]
        config.hook.pytest_deselected(items=opt_in)
        items[:] = [each for each in items if each not in opt_in]


@pytest.fixture(autouse=True)
def _no_key_of_the_users(request, monkeypatch, tmp_path):
    if request.path.name != "test_real_model.py":
        for name in SETTINGS:
            monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MOOLLM_IMAGE_MODELS", str(tmp_path / "config/image_models.json"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def service():
    with Service() as running:
        yield running


@pytest.fixture
def model(service):
    return Model().use("tiny", service.url, prices=(1000, 2000, 100))


@pytest.fixture
def room_of():
    """`room_of(*agents, **settings)` is a new conversation, in which Ann is the first human."""
    numbers = count()

    def make(*agents, model=None, **settings):
        seated = [Agent(each) if isinstance(each, str) else each for each in agents]
        room = Conversation(
            f"room{next(numbers)}", [Agent("Ann", human=True), *seated], model=model
        )
        room.configure(**settings)
        return room

    return make


@pytest.fixture
def salon(players):
    players.append(moollm_nb.play("salon"))
    return players[-1]


@pytest.fixture
def voiced(salon, service):
    """The salon, with a model."""
    salon.use_model("tiny", service.url, prices=(1000, 2000, 100))
    return salon
