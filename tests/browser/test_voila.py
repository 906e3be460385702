"""The console as Voilà serves it, to visitors who each have a browser window of their own."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser import servers
from tests.browser.driver import errors_of, write_notebook
from tests.browser.touring import TOUR, enter, play_the_tour, stop_a_command

ELSEWHERE = re.compile(r"^https?://(?!127\.0\.0\.1:)")  # Voilà's page links to a font on the web.


@pytest.fixture
def visit(chromium, tmp_path, tmp_path_factory):
    """`visit()` begins to load the game in a new window, and returns the page."""
    game = write_notebook(tmp_path / "game.ipynb", [TOUR, "%room console --side"])
    errors = []
    with ExitStack() as stack:
        server = stack.enter_context(
            servers.voila(tmp_path_factory.mktemp("voila"), tmp_path, game.name)
        )

        def visit(query=""):
            window = chromium.new_context(viewport={"width": 1366, "height": 900})
            stack.callback(window.close)
            window.set_default_timeout(60_000)
            window.route(ELSEWHERE, lambda route: route.abort())
            page = window.new_page()
            errors.append(errors_of(page))
            page.goto(f"{server.url}/?token={server.token}{query}", wait_until="commit")
            return page

        yield visit
    assert not any(errors), errors


def desk_in(page):
    page.wait_for_selector(".moollm-desk .moollm-room", timeout=120_000)
    return page.locator(".moollm-desk")


def test_two_visitors_get_a_game_each(visit, checkout, tmp_path):
    pages = [visit(), visit("&theme=dark")]
    first, second = map(desk_in, pages)
    for page in pages:
        expect(page.locator(".moollm-still")).to_be_hidden()
        expect(page.get_by_text("Playing a fresh copy of The Lighthouse.")).to_be_visible()
        assert not re.search("Another kernel|moollm-play/|dock", page.inner_text("body"))
    expect(second.locator(".moollm-console")).to_have_css("background-color", "rgb(33, 33, 33)")

    play_the_tour(first)
    enter(second, "get lamp. north. create kite")
    expect(second.locator(".moollm-floor")).to_contain_text("Kite")
    expect(second.locator(".moollm-inventory")).to_contain_text("Storm Lamp")
    expect(second.locator(".moollm-chat")).to_contain_text("Nothing has been said here yet")
    pages[1].screenshot(path=checkout / "screenshots/voila.png")

    stop_a_command(first)
    enter(first, "Cy, hello", box="Message")
    expect(first.locator(".moollm-chat .moollm-busy")).to_contain_text("Running…")
    first.get_by_role("button", name="Stop").click()
    expect(first.locator(".moollm-chat .moollm-error")).to_contain_text("Interrupted.")

    # A game whose kernel has ended gives its folder to the next, and the other game goes on.
    enter(second, "crash")
    expect(second).to_contain_text("Reload the page to start again.", timeout=60_000)
    pages[1].reload()
    expect(desk_in(pages[1]).locator(".moollm-inventory")).to_contain_text("You carry nothing")
    enter(first, "drop lamp")
    expect(first.get_by_role("log", name="Transcript")).to_contain_text("You drop Storm Lamp")
    copies = (tmp_path / "moollm-play/.visitors").glob("tour*")
    assert sorted(each.name for each in copies) == ["tour", "tour.2"]
