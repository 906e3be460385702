"""The chat log's speed.

Each scan is a whole program, start-up included, against a program that gives every line to
json.loads. Programs are compared by their least CPU time over several runs, taken in turn.
"""

import json
import os
import queue
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import pyinotify

from benchmarks.measuring import report
from moollm_nb.chat import ChatLog
from moollm_nb.widgets.chat import ChatView

RECORDS, RUNS = 1_000_000, 7
PROGRAMS = Path(sys.executable).parent
BASELINE = """
import json, sys
for line in open(sys.argv[1], encoding="utf-8"):
    json.loads(line)
"""
# A child's peak memory starts at its parent's, so a small parent stands between.
METER = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, each, os.devnull, os.O_WRONLY, 0) for each in (1, 2)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, used = os.wait4(child, 0)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""
WORDS = "the lamp is lit and a grue waits north of kitchen where we found Brass key so go on"
RARE = ["café", 'said "hello"', "two\nlines"]
SCANS = [  # The arguments, and how many times faster than the baseline each should be.
    (["tail"], 50),
    (["grep", "xyzzy"], 10),
    (["grep", "treasure"], 10),
    (["count"], 3),
    (["ids"], 3),
    (["active"], 3),
    (["active", "--window", "1e9"], 3),
]


def write_log(path, records):
    """A record a second until now, from 40 agents. One in ten has an accent or an escape."""
    dice, words, start = random.Random(0), WORDS.split(), time.time() - records
    with open(path, "w", encoding="utf-8") as log:
        for number in range(records):
            said = dice.choices(words, k=dice.randint(3, 14))
            said += [dice.choice(RARE)] * (number % 10 == 0)
            said += ["Xyzzy treasure"] * (number % 100_000 == 7)
            record = {
                "id": f"{dice.getrandbits(128):032x}",
                "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start + number)),
                "agent": f"agent-{dice.randrange(40)}",
                "kind": "msg",
                "msg": " ".join(said),
            }
            print(json.dumps(record, ensure_ascii=False, separators=(",", ":")), file=log)


def measure(commands, runs):
    """For each command, its least CPU seconds and its greatest megabytes."""
    rounds = [[run(command) for command in commands] for _ in range(runs)]
    return [
        (min(cpu for cpu, _ in results), max(memory for _, memory in results))
        for results in zip(*rounds, strict=True)
    ]


def run(command):
    output = subprocess.check_output([sys.executable, "-S", "-c", METER, *command], text=True)
    status, cpu, kilobytes = output.split()
    if status != "0":
        raise SystemExit(f"{command} failed")
    return float(cpu), int(kilobytes) / 1000


def scans(log, runs):
    commands = [[PROGRAMS / "simple-room-scan", log.room, *words] for words, _ in SCANS]
    (baseline, _), *results = measure([[sys.executable, "-c", BASELINE, log.path], *commands], runs)
    report("json.loads of each line", f"{baseline * 1000:6.0f} ms")
    for (words, goal), (cpu, memory) in zip(SCANS, results, strict=True):
        figures = f"{cpu * 1000:6.0f} ms, {baseline / cpu:.1f}x faster, {memory:.0f} MB"
        report(" ".join(words), figures, f"{goal}x, 60 MB", baseline / cpu >= goal and memory < 60)


def backfill(log):
    before, heard = bytes_read(), []
    with log.listen(heard.append, backfill=20):
        share = (bytes_read() - before) / log.path.stat().st_size
    report("backfill of 20", f"reads {share:.2%} of the log", "from the end", share < 0.05)


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


def send():
    commands = [[sys.executable, "-c", "pass"], [PROGRAMS / "simple-room-send", "hall", "hello"]]
    (bare, _), (cpu, _) = measure(commands, runs=30)
    figures = f"{cpu * 1000:6.1f} ms, {cpu / bare:.2f}x python -c pass ({bare * 1000:.1f} ms)"
    report("send", figures, "at most 3x", cpu <= 3 * bare)


def latency(folder, rounds=300):
    """From just before an append until another thread has it."""
    ours, bare, heard = ChatLog("ours", folder / "a"), ChatLog("bare", folder / "b"), queue.Queue()
    line = ours.send("hello", agent="ann").json.encode() + b"\n"
    bare.send("hello", agent="ann")
    watches = pyinotify.WatchManager()
    watches.add_watch(str(bare.path), pyinotify.IN_MODIFY)

    def read_inotify():
        for _ in range(rounds):
            os.read(watches.get_fd(), 4096)
            heard.put(time.perf_counter())

    def delay(log):
        time.sleep(0.005)
        with open(log.path, "ab", buffering=0) as file:
            start = time.perf_counter()
            file.write(line)
            return (heard.get(timeout=10) - start) * 1000

    threading.Thread(target=read_inotify, daemon=True).start()
    with ours.listen(lambda record: heard.put(time.perf_counter())):
        delays = [(delay(ours), delay(bare)) for _ in range(rounds)]
    mine, floor = map(statistics.median, zip(*delays, strict=True))
    figures = f"{mine:6.2f} ms, {mine / floor:.1f}x a bare inotify read ({floor:.2f} ms)"
    report("append to listener", figures, "under 1 ms", mine < 1)


def idle(log, seconds=10):
    command = [PROGRAMS / "simple-room-monitor", log.room, "--backfill", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as monitor:
        monitor.stdout.readline()
        time.sleep(0.5)
        before = cpu_seconds(monitor.pid)
        time.sleep(seconds)
        used = cpu_seconds(monitor.pid) - before
        monitor.terminate()
    figures = f"{used * 1000:6.1f} ms of CPU in {seconds} s, {used / seconds:.3%} of a core"
    report("idle monitor", figures, "under 0.1%", used / seconds < 0.001)


def burst(folder, messages=10_000):
    """What a burst from another process costs the kernel. chat_in_lab.py times the browser."""
    log, updates = ChatLog("burst", folder), []
    view = ChatView(log=log).start()
    view.observe(lambda change: updates.append(len(json.dumps(change.new))), "page")
    writer = f"from moollm_nb.chat import ChatLog; log = {log!r}\n"
    writer += f"for number in range({messages}): log.send(str(number))"
    began, cpu = time.perf_counter(), time.process_time()
    subprocess.run([sys.executable, "-c", writer], check=True)
    sent = time.perf_counter()
    while [line["number"] for line in view.page["lines"][-1:]] != [messages - 1]:
        time.sleep(0.001)
    late, share = time.perf_counter() - sent, (time.process_time() - cpu) / (sent - began)
    view.close()
    figures = f"{len(updates)} updates of {max(updates) / 1000:.0f} KB, {share:.0%} of a core"
    report(
        f"burst of {messages:,}", f"{figures}, {late * 1000:.0f} ms behind", "under 1 s", late < 1
    )


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Installed programs start from bytecode.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIMPLE_AGENT_ROOM_DIR"] = folder
        log = ChatLog("big")
        write_log(log.path, RECORDS)
        print(f"{RECORDS:,} records, {log.path.stat().st_size / 1e6:.0f} MB")
        scans(log, RUNS)
        send()
        latency(Path(folder))
        backfill(log)
        idle(log)
        burst(folder)
