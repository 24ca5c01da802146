"""The `picture` keys: what they take, where an image may be read from, and what is kept of it."""

import os
import pickle
import struct
import subprocess
import sys
import tomllib
import zlib

import numpy as np
import pytest
import tomlkit
from images import BLUE, RED, address, colour_of, content, decoded, image_file, saved
from PIL import Image

import goose_markov as gm
from goose_markov.rules.language.keys import written
from goose_markov.rules.loading.documents import MAX_BYTES
from goose_markov.rules.loading.images import MAX_IMAGE_BYTES, embedded
from goose_markov.rules.loading.posted import read_posted
from goose_markov.rules.variants.edits import Editor

PLAIN = {"goal": 12, "dice": [3]}
HEAD = "goal = 12\ndice = [3]\n"


@pytest.fixture
def folder(tmp_path):
    """It has a red fox, and the folder above it a blue one."""
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "fox.png").write_bytes(image_file(RED))
    (tmp_path / "fox.png").write_bytes(image_file(BLUE))
    return tmp_path / "own"


def board(folder, picture="fox.png", more=""):
    path = folder / "board.toml"
    path.write_text(f"{HEAD}squares.3.picture = {tomlkit.string(picture).as_string()}\n{more}", "utf-8")
    return path


def with_picture(picture):
    return gm.load(PLAIN | {"squares": {3: {"picture": picture}}}).square(3).picture


def noise(seed, side=600):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (side, side, 3), dtype=np.uint8))


def png_that_claims(width, height):
    data = image_file()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "symbol", ["🦊", "👍🏽", "🇳🇱", "👨‍👩‍👧‍👦", "🏳️‍🌈", "❤️", "7️⃣", SCOTLAND, "🪿", "★", "<", "e\u0301"]
)
def test_a_sequence_is_one_picture(symbol):
    assert with_picture(f" {symbol} ") == symbol


@pytest.mark.parametrize(
    "text", ["fox", "🦊🦊", "🇳🇱🇳🇱", "\x1b", "\u202e", "\uffff", "\u200d", "a" + "\u0301" * 99, "a.svg"]
)
def test_other_text_is_refused(text):
    with pytest.raises(gm.RulesetError, match=r"squares\.3\.picture = .*one emoji or symbol"):
        with_picture(text)


def test_pictures_and_wording_leave_the_hash_alone(folder):
    more = 'squares.3.wording = "Run!"\ngeese = { squares = [5], picture = "🦅" }'
    assert gm.load(board(folder, more=more)).hash == gm.load(PLAIN | {"geese": {"squares": [5]}}).hash


def test_each_file_names_the_images_of_its_own_folder(folder, tmp_path, monkeypatch):
    board(folder, more='[readings.art]\ndefault = "few"\nchoices.more.squares.5.picture = "fox.png"')
    child = tmp_path / "child.toml"
    child.write_text('extends = "own/board.toml"\nsquares.4.picture = "fox.png"')
    monkeypatch.chdir(tmp_path)
    loaded = gm.load("child.toml")
    monkeypatch.chdir(folder)
    rules = gm.load(loaded, readings={"art": "more"}, overrides={"squares.6.picture": "fox.png"})
    assert [colour_of(rules.square(number).picture) for number in (3, 4, 5, 6)] == [RED, BLUE, RED, BLUE]
    moved = Editor(loaded).applied({"squares.3.at": 8})
    assert colour_of(moved.square(8).picture) == RED


@pytest.mark.parametrize("name", ["../fox.png", "..\\fox.png", "{above}/fox.png", "~/fox.png", "C:fox.png", "a/b.png"])
def test_a_path_is_refused(folder, name):
    with pytest.raises(gm.RulesetError, match="only from the board's own folder"):
        gm.load(board(folder, name.format(above=folder.parent)))
    with pytest.raises(gm.RulesetError, match="only from the board's own folder"):
        gm.load(board(folder), overrides={"geese.picture": name.format(above=folder.parent)})


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_a_link_may_not_lead_out_and_a_pipe_is_not_opened(folder):
    (folder / "out.png").symlink_to(folder.parent / "fox.png")
    (folder / "in.png").symlink_to("fox.png")
    (folder / "loop.png").symlink_to("loop.png")
    (folder / "folder.png").mkdir()
    os.mkfifo(folder / "pipe.png")
    assert colour_of(gm.load(board(folder, "in.png")).square(3).picture) == RED
    problems = {"out": "link to another", "loop": "cannot be read", "folder": "ordinary file", "pipe": "ordinary file"}
    for name, problem in problems.items():
        with pytest.raises(gm.RulesetError, match=problem):
            gm.load(board(folder, f"{name}.png"))


def test_a_board_without_a_folder_reads_no_file(folder, monkeypatch):
    monkeypatch.chdir(folder)
    text = board(folder).read_text()
    for source, overrides in (
        (tomllib.loads(text), None),
        ("kata", {"squares.3.picture": "fox.png"}),
        ({"extends": "board.toml", "squares": {4: {"picture": "fox.png"}}}, None),
        (read_posted(text, "upload.toml", str(folder), []), None),
    ):
        with pytest.raises(gm.RulesetError, match="no folder of its own"):
            gm.load(source, overrides=overrides)
    from_file = read_posted(text, "board.toml", str(folder), [], is_from_file=True)
    assert colour_of(gm.load(from_file).square(3).picture) == RED


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (None, "no such image"),
        (b"", "not a PNG"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>", "not a PNG"),
        (image_file(kind="tiff"), "not a PNG"),
        (saved(noise(0, 50))[:2000], "damaged"),
        (png_that_claims(8_000, 8_000), "50 million pixels"),
        (png_that_claims(10_000, 10_000), "50 million pixels"),
        (png_that_claims(100_000, 100_000), "50 million pixels"),
    ],
    ids=["missing", "empty", "svg", "tiff", "cut short", "large", "larger", "bomb"],
)
@pytest.mark.filterwarnings("error")
def test_a_bad_image_is_a_fault_with_its_key(folder, data, problem):
    if data is not None:
        (folder / "bad.png").write_bytes(data)
        with pytest.raises(gm.GooseError, match=f"^chosen.png: .*{problem}"):
            embedded(data, "chosen.png")
        with pytest.raises(gm.RulesetError, match=problem):
            with_picture(address(data))
    with pytest.raises(gm.RulesetError, match=f'squares.3.picture = "bad.png": .*{problem}'):
        gm.load(board(folder, "bad.png"))


def test_the_other_limits(folder):
    (folder / "long.png").write_bytes(image_file() + bytes(MAX_IMAGE_BYTES))
    for picture, problem in (
        ("long.png", "limit of 20 MB"),
        ("https://example.invalid/fox.png", "never fetched"),
        ('data:image/png;base64,"><script>', "damaged"),
    ):
        with pytest.raises(gm.RulesetError, match=problem):
            gm.load(board(folder, picture))
    squares = {number: {"picture": address(image_file())} for number in range(1, 202)}
    with pytest.raises(gm.RulesetError, match="limited to 200 images"):
        gm.load({"goal": 300, "dice": [6], "squares": squares})


def test_a_photograph_is_turned_upright_and_loses_its_metadata():
    photograph, exif = Image.new("RGB", (1600, 800), BLUE), Image.Exif()
    photograph.paste(RED, (0, 0, 800, 800))
    exif.update({0x0112: 6, 0x010E: "where we live"})  # its left side is the top
    data = saved(photograph, "jpeg", exif=exif, comment="where we live") + b"where we live"
    for picture in (embedded(data, "photo"), with_picture(address(data))):
        assert decoded(picture).size == (256, 512)
        assert (colour_of(picture, (128, 100)), colour_of(picture, (128, 400))) == (RED, BLUE)
        assert b"where we live" not in content(picture) and not decoded(picture).getexif()


def test_transparency_and_deep_greys_survive():
    clear = Image.new("RGBA", (20, 20), (0, 0, 0, 0))
    clear.putpixel((5, 5), (*RED, 255))
    for kind in ("png", "gif", "webp"):
        kept = decoded(embedded(saved(clear, kind), kind)).convert("RGBA")
        assert (kept.getpixel((15, 15))[3], kept.getpixel((5, 5))[3]) == (0, 255)
    assert colour_of(embedded(saved(Image.new("I;16", (9, 9), 100 * 256)), "grey")) == (100, 100, 100)


def test_a_board_of_many_photographs_still_fits_in_a_file(folder):
    (folder / "noise.png").write_bytes(saved(noise(1)))
    assert 60 * len(embedded(saved(noise(1)), "noise")) < 0.9 * MAX_BYTES
    for count in (10, 60, 200):
        path = folder / "many.toml"
        path.write_text(
            "goal = 300\ndice = [6]\n" + "".join(f'squares.{n + 1}.picture = "noise.png"\n' for n in range(count))
        )
        assert len(repr(written(gm.load(path)))) < 0.9 * MAX_BYTES


def test_a_loaded_board_needs_its_images_no_longer_and_a_new_load_sees_a_change(folder):
    rules = gm.load(board(folder))
    (folder / "fox.png").write_bytes(image_file(BLUE, (90, 90)))
    assert colour_of(gm.load(board(folder)).square(3).picture) == BLUE
    (folder / "fox.png").unlink()
    for kept in (gm.load(pickle.loads(pickle.dumps(rules)), ante=1), gm.load(written(rules))):
        assert colour_of(kept.square(3).picture) == RED


def test_no_output_replaces_an_image(folder, cli):
    for name in ("unchosen.png", "set.png"):
        (folder / name).write_bytes(image_file())
    path = board(folder, more='[readings.art]\ndefault = "few"\nchoices.more.geese.picture = "unchosen.png"')
    for name in ("fox.png", "unchosen.png", "set.png"):
        result = cli("show", path, "--set", "squares.4.picture=set.png", "--out", folder / name, "--force")
        assert (result.exit_code, (folder / name).read_bytes()) == (2, image_file())
        assert "would overwrite" in " ".join(result.stderr.split())


def test_a_board_without_images_does_not_import_pillow(folder):
    code = "import sys, goose_markov as gm; gm.load(sys.argv[1]); sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, board(folder, "🦊")], check=False).returncode == 0
