"""Whatever is typed or written, the only errors are our own."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.features.games import goals
from moollm_nb.player import session_of
from moollm_nb.rules import condition_values
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.yaml.documents import parse
from moollm_nb.storage.yaml.emit import to_yaml
from moollm_nb.storage.yaml.splice import set_value
from tests.faults.fair import FAIR
from tests.vocabulary import VOCABULARY
from tests.worlds import write_files

FORMS = [(verb, form.parts) for verb, forms in VOCABULARY.forms.items() for form in forms]
_WORDS = """lamp chest/apple bob me here east down corner joker turtle cart arrow inventory @metal @
    @x/y . .. ../ ./ / // $ADVENTURE ../stall/lamp chest/ lamp. .name lamp.state.0 me.needs.99 bob:
    : 0 -1 2 1e999 nan 9999999999999999999 ² ٣ 1,2 -0,1e3 then to with "" " ' '' "a [ ] { } [1,
    {a: *a &a --to - = a=1 a= \\ % ☕ é İ ß ROOM.yml"""
ODD_WORDS = [*_WORDS.split(), "\0", "\ud800", "\x1b[0m", "\n", "\u2028", '" "', '"a b"', "x" * 300]
odd_text = st.lists(st.sampled_from(ODD_WORDS) | st.text(max_size=3), min_size=1, max_size=2)
conditions = st.recursive(
    st.sampled_from(
        [
            *condition_values.NAMES,
            "lamp",
            "self",
            "room.stacks",
            "0",
            "1e999",
            "'a'",
            "''",
            "None",
            "b'a'",
            "...",
        ]
    ),
    lambda part: st.builds(
        str.format,
        st.sampled_from(
            [
                *(f"{{}} {sign} {{}}" for sign in ("and", "or", "==", "<", "in", "/", "*", "is")),
                *("not {}", "-{}", "{}.name", "{}[{}]", "[{}, {}]", "({})", "f'{{{}}}'"),
                *(f"{name}({{}})" for name in ("has", "here", "len", "is_room", "waiting", "odd")),
                *("count({}, {})", "leads({}, {})", "lambda: {}"),
            ]
        ),
        part,
        part,
    ),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def me(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("parsers")
    with moollm_nb.play(write_files(scratch / "fair", FAIR), into=scratch / "copy") as player:
        player.do("ride turtle")
        player.do("checkpoint before")
        yield player


@st.composite
def odd_lines(draw):
    verb, parts = draw(st.sampled_from(FORMS))
    words = [part[0] if isinstance(part, tuple) else " ".join(draw(odd_text)) for part in parts]
    return " ".join([verb, *words])


@settings(max_examples=250)
@given(odd_lines().filter(lambda line: line != "run live") | odd_text.map(" ".join))
def test_a_line_works_or_is_refused_in_one_line_that_can_be_printed(me, line):
    session_of(me).complete(line)
    before = me.world.store.last_number()
    try:
        me.do(line).text.encode()
    except (CommandError, AssertionError) as refusal:
        assert isinstance(refusal, CommandError) or line.startswith("expect")
        assert "\n" not in str(refusal)
        assert str(refusal).encode()
        assert me.world.store.last_number() == before
    if me.world.store.last_number() != before:
        me.do("restore before")


@settings(max_examples=150)
@given(conditions)
def test_a_condition_is_explained_unless_it_is_true(me, condition):
    truth = session_of(me).read(lambda turn: condition_values.truth(turn, condition))
    with suppress(CommandError):
        remarks = session_of(me).read(lambda turn: goals.what_is_so_instead(turn, condition))
        assert bool(remarks) == (truth is not True)


@pytest.fixture(scope="module")
def real_files(real_worlds):
    files = (path.read_bytes() for path in sorted(real_worlds.rglob("*.yml")))
    return [raw for raw in files if 0 < len(raw) < 4000 and not parse(raw).problems]


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True), st.sampled_from([*"\"':[]{}*&#|>-\t\n\xa0 ", ": ", ""]))
def test_a_real_file_with_a_slip_is_read_and_is_edited_only_if_nothing_is_lost(
    real_files, chance, slip
):
    text = chance.choice(real_files).decode()
    at = chance.randrange(len(text))
    slipped = (text[:at] + slip + text[at + chance.randrange(3) :]).encode()
    document = parse(slipped)
    assert all(1 <= each.line <= slipped.count(b"\n") + 1 for each in document.problems)
    assert parse(to_yaml(document.data).encode()).data == document.data
    try:
        edited = parse(set_value(slipped, ("brand_new",), 1))
    except StorageError as refusal:
        assert str(refusal).startswith("line ")
    else:
        assert not document.broken
        assert edited.data == {**(document.data or {}), "brand_new": 1}
