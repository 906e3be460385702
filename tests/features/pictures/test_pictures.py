"""LOOK and EXAMINE show a world's pictures, small, inline and from inside the root."""

import base64
import random
import re
import struct
import subprocess
import sys
import zlib
from io import BytesIO

import pytest
from PIL import Image

from moollm_nb.features.pictures import gallery, scaling
from tests.worlds import do, files_of, ids

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><script>alert(1)</script></svg>'


def saved(image, kind="png", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def plain(colour="red", size=(40, 20), kind="png"):
    return saved(Image.new("RGB", size, colour), kind)


def noise(seed, mode="RGB"):
    size = (700, 700)
    return saved(Image.frombytes(mode, size, random.Random(seed).randbytes(700 * 700 * len(mode))))


def html(result):
    return result._repr_html_()


def contents(result):
    found = re.findall(r'<img src="data:image/[\w+]+;base64,([^"]*)"', html(result))
    return [base64.b64decode(each) for each in found]


def images(result):
    return [Image.open(BytesIO(each)) for each in contents(result)]


def named(result):
    return re.findall(r"^\[picture: (.*)\]$", str(result), re.MULTILINE)


def lamp(image):
    return {"hall/lamp.yml": f"object: {{name: Lamp, image: {image}}}\n"}


def test_look_shows_each_kind_of_picture_once(house_with):
    me = house_with(
        {
            "hall/ROOM.yml": "room: {image: {file: images/wide.png, caption: The <hall>}}\n",
            "hall/README.md": "![A plan](../art/the%20plan.png) ![](images/wide.png)\n"
            "![badge](https://example.org/b.png) `![code](no.png)`",
            "art/the plan.png": plain(),
            "hall/images/wide.png": plain(),
            "hall/images/zoo.gif": plain(kind="gif"),
            "hall/lamp.png": plain(),
            "hall/IMG_0042.JPG": plain(kind="jpeg"),
            "hall/snaps/one.webp": plain(kind="webp"),
            "hall/._lamp.png": b"What a Mac leaves",
            "hall/floor.svg": SVG,
        }
    )
    look = me.do("look")
    assert named(look) == [
        "The <hall> (hall/images/wide.png)",
        "A plan (art/the plan.png)",
        "hall/IMG_0042.JPG",
        "Brass Lamp (hall/lamp.png)",
        "hall/images/zoo.gif",
        "hall/snaps/one.webp",
    ]
    assert len(images(look)) == 6
    assert "<hall>" not in html(look)
    assert "not shown" not in str(look)


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp", "bmp"])
def test_examine_scales_a_picture_down(house_with, kind):
    me = house_with({f"hall/view.{kind}": plain("blue", (1920, 960), kind)})
    [shown] = images(me.do("examine view"))
    assert shown.size == (480, 240)
    assert shown.getpixel((9, 9)) == pytest.approx((0, 0, 255), abs=3)


def test_a_photograph_is_turned_upright_and_loses_its_metadata(house_with):
    photo, exif = Image.new("RGB", (200, 100), "white"), Image.Exif()
    photo.paste("black", (0, 0, 100, 100))
    exif.update({0x0112: 6, 0x013B: "A. Photographer"})
    result = house_with({"hall/view.jpg": saved(photo, "jpeg", exif=exif)}).do("x view")
    [shown] = images(result)
    assert shown.size == (100, 200)
    assert (shown.getpixel((50, 20)), shown.getpixel((50, 180))) == ((0, 0, 0), (255, 255, 255))
    assert b"Photographer" not in contents(result)[0]


@pytest.mark.parametrize(
    ("image", "kind", "pixel"),
    [
        (Image.new("I;16", (8, 8), 128 * 256), "png", (128, 128, 128)),
        (Image.new("LA", (8, 8), (0, 0)), "png", (0, 0, 0, 0)),
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "jpeg", (255, 0, 0)),
    ],
)
def test_unusual_colours_are_kept(house_with, image, kind, pixel):
    [shown] = images(house_with({f"hall/view.{kind}": saved(image, kind)}).do("x view"))
    assert shown.getpixel((4, 4)) == pixel


def test_a_reply_stays_light_and_names_what_it_leaves_out(house_with):
    files = {f"hall/images/{n:02}.png": plain() for n in range(6, 30)}
    me = house_with(
        files | {f"hall/images/0{n}.png": noise(n, "RGBA"[: 3 + n % 2]) for n in range(6)}
    )
    look = me.do("look")
    assert len(contents(look)) == 6
    assert sum(map(len, contents(look))) <= 96_000
    assert re.search(r"More pictures: images/06.png, .* images/25.png, and 4 more", str(look))
    assert named(me.do("examine images/06.png")) == ["hall/images/06.png"]


def test_a_rerun_and_a_fork_give_the_same_bytes(house_with):
    files = {"hall/a.png": noise(1), "hall/b.png": noise(2, "RGBA")}
    me = house_with(files)
    first = contents(me.do("look"))
    assert len(first) == 2
    assert contents(house_with(files).do("look")) == contents(me.fork().do("look")) == first


def test_a_picture_is_scaled_again_only_when_it_changes(house_with, monkeypatch):
    calls, scale = [], scaling.thumbnail
    monkeypatch.setattr(scaling, "thumbnail", lambda *args: calls.append(1) or scale(*args))
    monkeypatch.setattr(gallery, "_kept", {})
    me = house_with({"hall/view.png": plain()})
    do(me, "look; get lamp; look")
    assert len(calls) == 1
    (me.world.root / "hall/view.png").write_bytes(plain(size=(7, 7)))
    assert images(me.do("look"))[0].size == (7, 7)


def test_nothing_is_shown_in_the_dark(house_with):
    me = house_with({"cellar/mural.png": plain(), "hall/snap.png": plain()})
    assert not contents(do(me, "get lamp; get snap; down"))
    assert not contents(me.do("examine snap"))
    assert named(do(me, "light lamp; look")) == ["cellar/mural.png"]


def test_a_locked_box_keeps_its_pictures(house_with):
    box = {"hall/box/clue.png": plain()}
    shut = house_with(box | {"hall/box.yml": "object: {locked: true}\n"})
    assert not contents(shut.do("look")) + contents(shut.do("x box"))
    assert named(house_with(box | {"hall/box.yml": "object: {}\n"}).do("x box"))


def test_characters_and_markdown_files_have_pictures(house_with):
    pictures = dict.fromkeys(["people/bob.png", "people/ann/me.png", "art/a.png"], plain())
    me = house_with(pictures | {"hall/notes.md": "![Sketch][1]\n\n[1]: /art/a.png?raw=true\n"})
    assert named(me.do("x bob")) == ["Bob (people/bob.png)"]
    assert named(me.do("x me")) == ["people/ann/me.png"]
    assert named(me.do("x notes")) == ["Sketch (art/a.png)"]


@pytest.mark.parametrize(
    "address", ["../../out.png", "{outside}", "file://{outside}", "link.png", "linked/out.png"]
)
@pytest.mark.needs("symlinks")
def test_nothing_outside_the_root_is_shown(house_with, tmp_path, address):
    (outside := tmp_path / "out.png").write_bytes(plain())
    address = address.format(outside=outside)
    me = house_with(lamp(f"'{address}'") | {"hall/README.md": f"![]({address})"})
    (me.world.root / "hall/link.png").symlink_to(outside)
    (me.world.root / "hall/linked").symlink_to(tmp_path)
    (me.world.root / "hall/images").symlink_to(tmp_path)
    assert f"The picture {address} is not shown" in str(me.do("x lamp"))
    assert "<img" not in html(me.do("x lamp")) + html(me.do("look"))


@pytest.mark.parametrize("source", [SVG, '<svg viewBox="0 0 9 9"><script>alert(1)</script></svg>'])
def test_an_svg_is_only_ever_an_image(house_with, source):
    look = house_with({"hall/sign.svg": source}).do("look")
    assert contents(look) == [SVG.encode()]
    assert not re.search("<svg|<script", html(look))


def claiming(width, height):
    """A PNG whose header gives this size."""
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return plain()[:12] + header + struct.pack(">I", zlib.crc32(header)) + plain()[33:]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bad.png", lambda: noise(0)[:5000], "it is damaged"),
        ("bad.png", lambda: b"", "it is damaged"),
        ("bad.png", lambda: plain(kind="tiff"), "is not a PNG"),
        ("bad.png", lambda: claiming(8000, 8000), "50,000,000 pixels"),
        ("bad.png", lambda: claiming(10_000, 10_000), "50,000,000 pixels"),
        ("bad.png", lambda: claiming(10**5, 10**5), "50,000,000 pixels"),
        ("bad.png", lambda: plain() + bytes(32 * 2**20), "32 MiB"),
        ("bad.svg", lambda: SVG[:-3], "it is damaged"),
        ("bad.svg", lambda: "<html/>", "not an SVG"),
        ("bad.svg", lambda: SVG + " " * 50_000, "over 48,000 bytes"),
    ],
)
def test_a_bad_picture_is_named_and_the_rest_are_shown(house_with, recwarn, name, content, cause):
    look = house_with({f"hall/{name}": content(), "hall/good.png": plain()}).do("look")
    assert re.search(f"The picture hall/{name} is not shown: .*{cause}", str(look))
    assert named(look) == ["hall/good.png"]
    assert not [each for each in recwarn if "bomb" in str(each.message)]


def test_an_image_field_still_works_when_its_thing_is_carried_off(house_with):
    me = house_with(lamp("images/brass.png") | {"hall/images/brass.png": plain()})
    assert named(do(me, "get lamp; north; x lamp")) == ["hall/images/brass.png"]
    (me.world.root / "attic/images").mkdir()
    (me.world.root / "attic/images/brass.png").write_bytes(plain())
    assert "could be attic/images/brass.png or hall/images/brass.png" in str(me.do("x lamp"))


def test_an_image_field_that_is_prose_is_no_picture(house_with):
    assert "picture" not in str(house_with(lamp("A warm glow")).do("x lamp"))


def test_a_picture_and_its_yaml_are_one_thing_and_move_together(house_with):
    me = house_with({"hall/lamp.PNG": plain(), "study/lamp.jpg": plain(kind="jpeg")})
    before = files_of(me.world.root)
    assert ids(me.here.things) == ["lamp", "statue"]
    do(me, "get lamp.PNG; north; drop Brass Lamp")
    assert sorted(each.name for each in me.world.root.glob("study/lamp*")) == [
        "lamp-2.PNG",
        "lamp-2.yml",
        "lamp.jpg",
    ]
    assert named(me.do("x Brass Lamp")) == ["Brass Lamp (study/lamp-2.PNG)"]
    do(me, "throw lamp-2 south; south; get inbox/lamp-2.yml")
    assert named(me.do("x Brass Lamp")) == ["Brass Lamp (people/ann/inventory/lamp-2.PNG)"]
    me.do("undo 6")
    assert files_of(me.world.root) == before


def test_removing_a_thing_removes_its_picture(house_with):
    me = house_with({"hall/lamp.png": plain()})
    me.do("remove lamp")
    assert not list(me.world.root.glob("hall/lamp*"))
    assert named(do(me, "undo; x lamp")) == ["Brass Lamp (hall/lamp.png)"]


def test_pillow_is_not_imported_for_a_world_without_pictures():
    code = "import sys, moollm_nb; moollm_nb.play('blank').do('look'); print('PIL' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_game_shows_pictures_too(house_with):
    me = house_with({"hall/lamp.png": plain(), "cellar/mural.png": plain()}, game=True)
    assert len(contents(me.do("look"))) == len(contents(me.do("examine lamp"))) == 1
    assert not contents(me.do("down"))


def test_a_game_shows_no_pictures_path(house_with):
    files = lamp("[images/murder-weapon.png, images/murder-scene.png]")
    me = house_with(files | {"hall/images/murder-weapon.png": plain()}, game=True)
    seen = me.do("examine lamp")
    assert named(seen) == ["Lamp"]
    assert "A picture of Lamp is not shown." in seen.text
    assert "murder" not in seen.text + html(seen)


@pytest.mark.parametrize("kind", scaling.FORMATS)
def test_without_pillow_a_picture_is_shown_as_it_is(kind, monkeypatch):
    raw = plain(kind=kind)
    monkeypatch.setitem(sys.modules, "PIL", None)
    shown = scaling.thumbnail(raw, 480, 96_000)
    assert (shown.media_type, shown.content) == (f"image/{kind.lower()}", raw)
    for bad, why in (b"<html>", "damaged"), (raw + bytes(2**20), "over 1 MiB"):
        with pytest.raises(scaling.CannotShow, match=why):
            scaling.thumbnail(bad, 480, 96_000)
