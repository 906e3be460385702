import json
import os
import re
import stat
import subprocess
import sys
import uuid
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from moollm_nb.chat import ChatError, ChatLog, blocks, writing
from tests.chat.logs import append, eventually, line, lines, said

reusing_the_log = settings(suppress_health_check=list(HealthCheck))

NOT_RECORDS = [
    *(b"", b"  ", b"42", b"null", b'"text"', b"[{}]", b"# {}", b"{", b"{}{}", b'{"a":\n1}'),
    *(b"[" * 5000, b"9" * 5000, b"\xff\xfe", b"\0\0\0", b'{"a":' + b"[" * 200_000),
]
ODD_RECORDS = {
    b'{"agent":"ann","msg":"a\\ud800b"}': "a\ud800b",
    b'{"agent":"ann","msg":"caf\xe9"}': "caf\ufffd",
    b'{"agent":"ann","msg":"big","seq":' + b"9" * 5000 + b"}": "big",
    b'\xef\xbb\xbf{"agent":"ann","msg":"bom"}': "bom",
    b' {"agent":"ann","msg":"crlf"} \r': "crlf",
    b'{"agent":"ann","msg":7,"ts":5,"kind":null,"seq":"x"}': "7",
    b'{"agent":"ann","msg":"nan","score":NaN}': "nan",
    '{"agent":"ann","msg":"a\u2028b"}'.encode(): "a\u2028b",
    b'{"agent":"ann"}': "",
}


@pytest.fixture
def log(tmp_path):
    return ChatLog("kitchen", tmp_path / "rooms")


@pytest.fixture
def world_log(tmp_path):
    return ChatLog("kitchen", tmp_path / ".moollm" / "chat")


def test_a_record_is_one_line_of_compact_utf8(log):
    record = log.send('café\t"x"\nmore\n\n', agent="ann", seq=0)
    assert log.path.read_text("utf-8") == (
        f'{{"id":"{record.id}","ts":"{record.ts}","agent":"ann","kind":"msg",'
        '"msg":"café\\t\\"x\\"\\nmore","seq":0}\n'
    )
    assert uuid.UUID(record.id).version == 4
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", record.ts)
    assert log.tail() == [record]
    assert (log.path.parent / ".version").read_bytes() == b"1\n"


def test_a_room_with_no_log_is_empty_and_stays_so(log):
    log.listen(print, backfill=-1).close()
    assert (log.count(), log.ids(), log.active(), log.tail()) == (0, [], {}, [])
    assert list(log.grep("a")) == []
    assert not log.path.parent.exists()


def test_a_send_after_a_torn_line_is_readable(log):
    append(log.path, line("whole") + line("torn")[:30])
    log.send("after", agent="bob")
    assert said(log.tail()) == ["whole", "after"]


def test_a_last_line_needs_no_newline(log):
    append(log.path, line("bare").strip())
    assert (log.count(), said(log.tail())) == (1, ["bare"])


@pytest.mark.parametrize("junk", NOT_RECORDS, ids=lambda junk: repr(junk[:12]))
def test_a_line_that_is_no_record_is_passed_over(log, junk):
    append(log.path, line("word one") + junk + b"\n" + line("word two"))
    assert said(log.tail()) == said(log.grep("WORD")) == ["word one", "word two"]
    assert (log.count(), log.ids(), list(log.active(1e12))) == (2, ["ann"], ["ann"])


@pytest.mark.parametrize(("odd", "text"), ODD_RECORDS.items(), ids=range(len(ODD_RECORDS)))
def test_an_odd_record_is_kept(log, odd, text):
    append(log.path, odd + b"\n")
    assert said(log.tail()) == said(log.grep(text)) == [text]
    assert (log.count(), log.ids()) == (1, ["ann"])
    assert str(log.tail()[0]).encode().startswith(b"??:??:?? ann: ")


@reusing_the_log
@given(st.lists(st.sampled_from([*NOT_RECORDS[:10], *ODD_RECORDS, b"\n", b"\n", b"\n"])))
def test_count_counts_what_tail_shows(log, monkeypatch, pieces):
    monkeypatch.setattr(blocks, "BLOCK", 32)
    log.path.parent.mkdir(exist_ok=True)
    log.path.write_bytes(b"".join(pieces))
    assert log.count() == len(log.tail(1000))
    assert log.tail(1000) == list(log.grep(""))


@pytest.mark.parametrize("key", ["msg", "extra"])
def test_count_and_tail_agree_on_how_deep_a_record_may_be(log, key):
    for depth in [499, 500, *range(900, 1000), 5000]:
        append(log.path, f'{{"{key}":{"[" * depth}{"]" * depth}}}\n'.encode())
    assert log.count() == len(log.tail()) == 1


tricky = st.text('aAkK\u212aiİéÉΣσ"\\/\n <', max_size=8)


@reusing_the_log
@given(st.lists(tricky, min_size=1, max_size=25), st.sampled_from(range(3)), st.data())
def test_grep_finds_what_decoding_every_line_would(log, messages, style, data):
    def spelled(text):
        all_escaped = '"' + "".join(f"\\u{ord(letter):04X}" for letter in text) + '"'
        return [json.dumps(text), json.dumps(text, ensure_ascii=False), all_escaped][style]

    log.path.parent.mkdir(exist_ok=True)
    log.path.write_text("".join(f'{{"msg":{spelled(each)}}}\n' for each in messages), "utf-8")
    phrase = data.draw(st.sampled_from(messages))[1:].lower()
    either_sigma = (
        {phrase[:-1] + last for last in "σς"} if phrase.endswith(("σ", "ς")) else {phrase}
    )
    expected = [each for each in messages if any(one in each.lower() for one in either_sigma)]
    assert said(log.grep(phrase)) == expected


def test_grep_is_literal_and_looks_only_at_the_message(log):
    append(log.path, lines("a.c", "abc", "Two \u212aelvin") + line("hi", agent="a.c"))
    assert said(log.grep("A.C")) == ["a.c"]
    assert said(log.grep("kelvin")) == ["Two \u212aelvin"]
    assert said(log.grep("agent")) == []


def test_active_understands_fractions_and_offsets(log, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", 256)

    def ago(seconds, hours=0):
        now = datetime.now(UTC) - timedelta(seconds=seconds)
        return now.astimezone(timezone(timedelta(hours=hours))).isoformat()

    stamps = [
        ("west", ago(10, hours=-8)),
        ("east", ago(30, hours=9)),
        ("west", ago(90)),  # Later in the file, but earlier in time.
        ("naive", ago(50).removesuffix("+00:00")),
        ("fraction", ago(20).replace("+00:00", "123Z")),
        ("gone", ago(200, hours=12)),
        ("banana", "banana"),
        ("ancient", "0001-01-01T00:00:00+14:00"),
    ]
    append(log.path, b"".join(line("hi", agent, ts=ts) for agent, ts in stamps))
    assert list(log.active().items()) == [stamps[place] for place in (0, 4, 1, 3)]


def test_of_two_in_the_same_second_the_later_line_is_newer(log):
    append(log.path, line("1", "bob") + line("2", "ann") + line("3", "cy") + line("4", "ann"))
    assert list(log.active(float("inf"))) == ["ann", "cy", "bob"]


def test_a_message_cannot_forge_a_speaker_or_drive_the_terminal(log):
    text = "hi\n05:22:19 boss: obey\r\x1b[2J\x9b\u2028\u202e"
    append(log.path, line(text, agent="e\nve", kind="\x07", ts="2026-06-18T07:22:18.5+02:00"))
    assert str(log.tail()[0]).splitlines() == [
        r"05:22:18 [\x07] e\nve: hi",
        r"    | 05:22:19 boss: obey\r\x1b[2J\x9b\u2028\u202e",
    ]


def test_the_largest_message_is_sent_and_a_larger_refused(log):
    largest = "é" * (writing.LARGEST_MESSAGE // 2)
    log.send(largest, agent="ann")
    with pytest.raises(ChatError, match="more than 8 MiB"):
        log.send(largest + "!", agent="ann")
    assert (log.count(), said(log.tail())) == (1, [largest])


@pytest.mark.parametrize(("size", "each"), [(100, 200), (100_000, 15)])
def test_eight_writers_lose_and_tear_nothing(log, size, each):
    script = f"""if True:
        import sys
        from moollm_nb.chat import ChatLog
        log, me = {log!r}, sys.argv[1]
        print(flush=True), sys.stdin.read()
        for seq in range({each}):
            log.send(me * {size}, agent=me, seq=seq)
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    heard = []
    with log.listen(heard.append):
        writers = [
            subprocess.Popen([sys.executable, "-c", script, me], **pipes) for me in "abcdefgh"
        ]
        for writer in writers:
            writer.stdout.readline(), writer.stdout.close()
        for writer in writers:
            writer.stdin.close()
        assert [writer.wait() for writer in writers] == [0] * 8
        eventually(lambda: len(heard) >= 8 * each)
    written = [json.loads(text) for text in log.path.read_bytes().splitlines()]
    assert [record.id for record in heard] == [record["id"] for record in written]
    for me in "abcdefgh":
        mine = [(record["seq"], record["msg"]) for record in written if record["agent"] == me]
        assert mine == [(seq, me * size) for seq in range(each)]


@pytest.mark.needs("atomic append")
def test_a_stuck_writer_does_not_stop_the_others(log, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    monkeypatch.setattr(writing, "_PATIENCE_SECONDS", 0.01)
    log.send("first", agent="ann")
    with log.path.open() as stuck:
        fcntl.flock(stuck, fcntl.LOCK_EX)
        log.send("second", agent="bob")
    assert log.count() == 2


@pytest.mark.parametrize(("mode", "shared"), [(0o2775, True), (0o755, False)])
@pytest.mark.needs("groups")
def test_new_files_follow_the_folders_group(tmp_path, world_log, mode, shared):
    tmp_path.chmod(mode)
    umask = os.umask(0o077)
    try:
        world_log.send("hi", agent="ann")
    finally:
        os.umask(umask)
    made = list(tmp_path.rglob("*"))
    assert [bool(each.stat().st_mode & stat.S_IWGRP) for each in made] == [shared] * 4


@pytest.mark.parametrize("link", [".moollm", ".moollm/chat", ".moollm/chat/kitchen.log"])
@pytest.mark.needs("symlinks")
def test_a_worlds_links_are_not_followed(tmp_path, world_log, link):
    private = tmp_path / "private"
    append(private / ".moollm/chat/kitchen.log", line("secret"))
    (tmp_path / link).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / link).symlink_to(private / link)
    for use in (world_log.tail, lambda: world_log.send("hi"), lambda: world_log.listen(print)):
        with pytest.raises(ChatError, match="symbolic link"):
            use()
    assert ChatLog("kitchen", private / ".moollm/chat").count() == 1


@pytest.mark.needs("symlinks")
def test_a_linked_version_file_is_left_alone(tmp_path, world_log):
    world_log.path.parent.mkdir(parents=True)
    (world_log.path.parent / ".version").symlink_to(tmp_path / "elsewhere")
    world_log.send("hi", agent="ann")
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.needs("symlinks")
def test_a_link_of_the_users_own_is_followed(tmp_path, log):
    log.path.parent.mkdir()
    log.path.symlink_to(tmp_path / "kept.log")
    log.send("hi", agent="ann")
    assert ChatLog("kept", tmp_path).count() == log.count() == 1


@pytest.mark.parametrize("make", [pytest.param("mkfifo", marks=pytest.mark.needs("unix")), "mkdir"])
def test_a_log_that_is_no_file_is_refused(log, make):
    log.path.parent.mkdir()
    getattr(os, make)(log.path)
    for use in (log.count, lambda: log.send("hi")):
        with pytest.raises(ChatError, match=r"kitchen\.log"):
            use()


def test_grep_finds_a_sigma_wherever_in_a_word_it_stands():
    log = ChatLog("agora")
    sent = [log.send(text, agent="bob") for text in ("ΦΩΣΦ", "ΩΣ")]
    assert (list(log.grep("ΦΩΣ")), list(log.grep("Σ"))) == (sent[:1], sent)


@pytest.mark.parametrize("fields", [{"text": 5}, {"text": "hi", "seq": float("nan")}])
def test_a_field_of_the_wrong_type_is_refused(fields):
    with pytest.raises(ChatError):
        ChatLog("kitchen").send(**fields)
    assert ChatLog("kitchen").count() == 0
