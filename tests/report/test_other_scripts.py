"""Names in scripts that the print's own type lacks."""

import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

import goose_markov as gm
from goose_markov.report.board.sheet import printed_board

BOARD = Path(__file__).parents[1] / "data" / "faults" / "other-scripts.toml"
RARE_LETTER = 0x10FFF0


@pytest.fixture(scope="module")
def words():
    """Each word of the printed PDF: its left, top, right and bottom, and its letters."""
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    pdf = printed_board(gm.load(BOARD), "pdf", monitor=gm.Monitor().without_warnings())
    listed = subprocess.run(
        ["pdftotext", "-bbox", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout.decode()
    found = re.findall(r'xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(.*?)<', listed)
    return [(*map(float, box), letters) for *box, letters in found]


def line_of_the_rules(words, word):
    """From left to right, the words beside the board on the lowest line that holds this one."""
    beside = sorted(each for each in words if each[0] > 570)
    _, top, _, bottom, _ = max((each for each in beside if each[4].endswith(word)), key=lambda each: each[1])
    return [each for each in beside if top < (each[1] + each[3]) / 2 < bottom]


def test_hebrew_names_stay_behind_their_numbers(words):
    line = "".join(letters for *_, letters in line_of_the_rules(words, "Inn,"))
    assert line.index("4") < line.index("ג") < line.index("7") < line.index("ב")
    assert "4 גשר\u200e, 7" in printed_board(gm.load(BOARD), "svg").decode()


def test_letters_of_another_font_do_not_overprint_the_rule(words):
    line = line_of_the_rules(words, "turns.")
    assert "miss" in [letters for *_, letters in line]
    assert len(line) >= 4 and all(left[2] <= right[0] + 0.5 for left, right in pairwise(line))


def write_font(path):
    """A font of one letter, without a bold."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    pen.lineTo((500, 700))
    pen.lineTo((900, 0))
    pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "rare": pen.glyph()}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({RARE_LETTER: "rare"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 100)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Rare", "styleName": "Regular", "psName": "Rare"})
    font.setupOS2()
    font.setupPost()
    path.parent.mkdir(exist_ok=True)
    font.save(path)


@pytest.mark.skipif(sys.platform != "linux", reason="installs a font as Linux does")
@pytest.mark.parametrize("is_installed_first", [True, False])
def test_a_font_that_is_installed_or_removed_after_matplotlib_listed_them(process, write, tmp_path, is_installed_first):
    board = write(f'goal = 5\ndice = [2]\nsquares.2 = {{ name = "{chr(RARE_LETTER)}", pay = 1 }}')
    home, font = {"XDG_DATA_HOME": str(tmp_path), "MPLCONFIGDIR": str(tmp_path)}, tmp_path / "fonts" / "rare.ttf"
    for is_installed in (is_installed_first, not is_installed_first):
        if is_installed:
            write_font(font)
        else:
            font.unlink(missing_ok=True)
        done = process("show", board, "--out", tmp_path / "board.pdf", env=home)
        assert (done.returncode, "No font here" in done.stderr) == (0, not is_installed)
        assert "findfont" not in done.stderr and "Glyph" not in done.stderr
