import re

from playwright.sync_api import expect

MIB = 2**20
SCRIPT = "import os, sys; print('size', os.path.getsize(sys.argv[1]))"
CELLS = ["%load_ext moollm_nb\n%world open mill\n%world trust", "%room run live"]


def start_live_run(notebook, *more_cells):
    room = notebook.folder / "mill"
    (room / "inbox").mkdir(parents=True)
    (room / "ROOM.yml").write_text("room: {name: Mill, script: size.py}")
    (room / "size.py").write_text(SCRIPT)
    notebook.create([*CELLS, *more_cells])
    notebook.run(0)
    expect(notebook.run(1)).to_contain_text("Files are now processed")
    return room


def upload(notebook, folder, name, size):
    notebook.command("filebrowser:go-to-path", path=str(folder.relative_to(notebook.lab.root)))
    with notebook.page.expect_file_chooser() as chooser:
        notebook.page.get_by_title("Upload Files").first.click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": b"x" * size})


def wait_for(notebook, condition):
    for _ in range(600):
        if condition():
            return
        notebook.page.wait_for_timeout(100)
    raise AssertionError("It did not happen.")


def test_an_upload_over_a_slow_link_arrives_whole(notebook):
    room = start_live_run(notebook, "%room run now")

    def slowly(route):
        if route.request.method == "PUT":
            notebook.page.wait_for_timeout(2500)  # The live run looks at least twice meanwhile.
        route.continue_()

    notebook.page.route(re.compile(r"/api/contents/.*/inbox/"), slowly)
    upload(notebook, room / "inbox", "long.txt", 2 * MIB + 200_000)
    wait_for(notebook, (room / "long.txt").exists)
    assert (room / "long.txt").read_text() == f"size {2 * MIB + 200_000}\n"

    upload(notebook, room / "inbox", "exact.txt", 2 * MIB)
    expect(notebook.output(1)).to_contain_text("exact.txt may still be uploading", timeout=60_000)
    expect(notebook.run(2)).to_contain_text("The live run now takes inbox/exact.txt")
    wait_for(notebook, (room / "exact.txt").exists)
    notebook.screenshot("upload")
    assert (room / "exact.txt").read_text() == f"size {2 * MIB}\n"
    assert sorted(file.name for file in room.rglob("*.txt")) == ["exact.txt", "long.txt"]


def test_a_stall_shows_under_the_cell_that_began_the_run(notebook):
    room = start_live_run(notebook, "1 + 1", "%world trust")
    notebook.run(2)
    (room / "size.py").write_text(f"{SCRIPT}  # Edited.")
    upload(notebook, room / "inbox", "short.txt", 5)
    expect(notebook.output(1)).to_contain_text("has changed since it was trusted")
    notebook.run(3)
    expect(notebook.output(1)).to_contain_text("no longer stalled")
    notebook.screenshot("stall")
    assert (room / "short.txt").read_text() == "size 5\n"
