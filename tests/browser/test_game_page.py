"""A world published alone, played on a plain web server with every outside request blocked."""

import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from moollm_nb.grading.grades import Grader
from moollm_nb.publishing.publish import publish
from moollm_nb.world.opening import BUNDLED
from tests.test_mystery import PLATE, PROOF, TESTIMONY

ODD_NAME = '</title><img src=x onerror=alert(1)> $title & "Ünï" 空'
NOTE_PROGRESS = """window.told = [];
new MutationObserver(() => {
    const bar = document.querySelector("#loading progress[value]");
    if (bar) told.push(bar.position);
}).observe(document, {subtree: true, attributeFilter: ["value"]})"""
NO_STORAGE = "indexedDB.open = () => { throw new DOMException('Denied', 'SecurityError') }"


class Game:
    """A published game in one tab."""

    def __init__(self, page):
        self.page, self.errors = page, []
        self.box = page.get_by_label("Command", exact=True)
        self.log = page.get_by_role("log", name="Transcript")
        self.chat = page.get_by_role("log", name="Messages")
        self.here, self.dialog = page.locator(".moollm-here"), page.get_by_role("dialog")
        self.carried, self.note = page.locator(".moollm-inventory"), page.locator("#note")
        page.on("pageerror", lambda error: self.errors.append(error))

    def enter(self, *lines):
        for line in lines:
            self.box.fill(line)
            self.box.press("Enter")
            expect(self.log.locator(".moollm-echo").last).to_have_text(line, timeout=120_000)

    def press(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()


@pytest.fixture(scope="module")
def odd_site(tmp_path_factory, pyodide):
    world = tmp_path_factory.mktemp("odd") / "o'd $x é #1 %20"
    (world / "start/ünï 空").mkdir(parents=True)
    for path, text in {
        "ADVENTURE.yml": f"adventure: {{name: '{ODD_NAME}'}}",
        "start/ROOM.yml": "room: {name: Gallery, image: view.png, exits: {north: ünï 空/}}",
        "start/ünï 空/ROOM.yml": "room: {name: 空の部屋}",
    }.items():
        (world / path).write_text(text, "utf-8")
    Image.effect_noise((1200, 800), 60).save(world / "start/view.png")
    publish(world, world.with_name("site"), pyodide)
    return world.with_name("site")


def test_the_mystery_is_played_to_its_end_and_kept(reader, serve, pyodide, tmp_path):
    world, site = shutil.copytree(BUNDLED / "mystery", tmp_path / "mystery"), tmp_path / "site"
    publish(world, site, pyodide)
    game, page, address = Game(reader.page), reader.page, serve(site)
    page.set_viewport_size({"width": 1366, "height": 768})
    page.add_init_script(NOTE_PROGRESS)
    page.goto(address)
    game.box.wait_for()
    assert any(0 < each < 1 for each in page.evaluate("told"))
    expect(page).to_have_title("The Comet Plate")
    expect(game.box).to_be_focused()
    assert page.evaluate("document.documentElement.scrollHeight") == 768

    game.enter("set me.score 100")
    expect(game.log).to_contain_text("SET is an author's command")
    page.locator('.moollm-floor [data-address="telegram"] .moollm-emblem').click(force=True)
    page.get_by_role("menuitem", name="get").click()
    expect(game.carried).to_contain_text("Telegram")
    game.enter("undo")
    expect(game.carried).not_to_contain_text("Telegram")
    game.enter(*TESTIMONY[:3])
    page.get_by_label("Message", exact=True).fill("Who has been outside?")
    page.keyboard.press("Enter")
    expect(game.chat).to_contain_text("Who has been outside?")
    game.enter("get telegram")

    page.reload()
    game.box.wait_for()
    expect(game.carried).to_contain_text("Telegram")
    expect(game.chat).to_contain_text("Who has been outside?")
    expect(game.log).to_contain_text("give spectacles to prewitt")
    game.enter("undo")
    expect(game.carried).not_to_contain_text("Telegram")
    game.enter(TESTIMONY[3], *PLATE, *PROOF, "accuse professor")
    expect(game.log).to_contain_text("DISCOVERER INES MARLOW")
    expect(page.locator(".moollm-map svg .moollm-here")).to_have_attribute("data-room", "study")

    with page.expect_download() as arriving:
        game.press("Download")
    grade = Grader(str(world), seed=0).grade(str(arriving.value.path()))
    assert (grade.score, grade.outcome, grade.refused) == (100, "win", [])

    # The same world at another address of the same host is another game.
    shutil.copytree(site, tmp_path / "other")
    with reader.window.new_page() as other, other.expect_request("**/other/world-*.zip"):
        other.goto(f"{address}../other/")
    expect(game.dialog).to_be_hidden()

    # The author changes the world, and the player comes back in another tab.
    (world / "study/ROOM.yml").write_text("room: {name: A Rebuilt Study}")
    publish(world, site, pyodide)
    later = Game(reader.window.new_page())
    later.page.goto(f"{address}index.html")
    expect(game.dialog).to_contain_text("open in another tab")
    expect(later.dialog).to_contain_text("This world has changed")
    later.press("Go on with my game")
    later.enter("score", "west")
    expect(later.log).to_contain_text("100 of 100")
    expect(later.here).to_have_attribute("data-room", "study")  # The game has ended.
    expect(later.note).to_contain_text("an earlier version")
    assert "Rebuilt" not in later.page.inner_text("main")

    later.press("Start again")
    later.press("Keep my game")
    later.enter("look")
    later.press("Start again")
    # The world is fetched only when there is no saved game.
    with later.page.expect_request(f"**/{next(site.glob('world-*.zip')).name}"):
        later.press("Erase it and start again")
    expect(later.note).to_be_empty()
    assert game.errors + later.errors == []


def test_an_odd_world_is_played_on_a_phone_that_will_not_save(reader, serve, odd_site):
    game, page = Game(reader.page), reader.page
    page.set_viewport_size({"width": 390, "height": 700})
    page.add_init_script(NO_STORAGE)
    page.goto(serve(odd_site))
    game.box.wait_for()
    expect(page).to_have_title(ODD_NAME)
    expect(page.get_by_role("heading", level=1)).to_have_text(ODD_NAME)
    expect(game.note).to_contain_text("will not let the game be saved")
    page.wait_for_function("document.querySelector('.moollm-description img').naturalWidth")
    game.enter("north")
    expect(game.log).to_contain_text("You are in 空の部屋")
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert (page.evaluate(size), game.errors) == ([390, 700], [])


@pytest.mark.parametrize("missing", ["*.wasm", "world-*.zip", "worker.js", "host.js"])
def test_a_missing_file_is_reported(reader, serve, odd_site, tmp_path, missing):
    shutil.copytree(odd_site, tmp_path / "site", ignore=shutil.ignore_patterns(missing))
    reader.page.goto(serve(tmp_path / "site"))
    reader.page.get_by_text("The game could not be loaded").wait_for()


def test_a_page_opened_as_a_file_says_what_to_do(chromium, odd_site):
    with chromium.new_page() as page:
        page.goto((odd_site / "index.html").as_uri())
        expect(page.locator("main")).to_contain_text("python -m http.server")
