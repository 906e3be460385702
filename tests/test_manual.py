"""The manual's examples run, its YAML is sound, its links lead somewhere, and it is up to date."""

import re
from pathlib import Path

import pytest

from moollm_nb.storage.yaml.documents import parse
from tests import reference
from tests.kernel import Kernel

CHECKOUT = Path(__file__).resolve().parent.parent
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)^(<!-- not run: [^\n]+ -->\n+)?```(\w+)\n(.*?)^```$")


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [text for excused, language, text in found if language in languages and not excused]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pages_with("python", "ipython")
def test_the_examples_run_in_order_in_a_fresh_kernel(page, tmp_path):
    kernel = Kernel(cwd=tmp_path)
    try:
        for cell in ["%load_ext moollm_nb", *blocks(page, "python", "ipython")]:
            assert kernel.attempt(cell).error is None, cell
    finally:
        kernel.close()


@pages_with("yaml")
def test_the_yaml_reads_with_no_repair(page):
    for text in blocks(page, "yaml"):
        assert parse(text.encode()).problems == (), text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_command_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "Run: make reference"
