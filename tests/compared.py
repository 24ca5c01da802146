"""Small boards to compare, and a reader that gives a report's HTML or Markdown back as tables and text."""

from html.parser import HTMLParser

from markdown_it import MarkdownIt

HOSTILE = "<script>alert(1)</script> $x_$ | y"

POND = {
    "title": "Pond",
    "goal": 10,
    "dice": [3],
    "ante": 1,
    "overshoot": "restart",
    "meeting": {"rule": "swap", "mover_pays": 1},
    "squares": {"4": {"name": "Inn", "pay": 2, "wait": 1}, "8": {"pay": "1/2", "goto": 1}},
    "readings": {
        "end": {"question": "Count back?", "default": "restart", "choices": {"bounce": {"overshoot": "bounce"}}},
        "inn": {"default": "inn", "choices": {"goose": {"geese": {"squares": [4]}}}},
    },
}
WELLS = {
    "title": "Wells",
    "goal": 10,
    "dice": [3],
    "geese": {"squares": [2]},
    "meeting": {"rule": "swap"},
    "squares": {"5": {"name": "Well", "pay": 1, "wait": "relief"}, "7": {"wait": "relief"}},
}
ENDLESS = {"title": "Endless", "goal": 10, "dice": [[2, 3]], "overshoot": "stay"}
OFF_BOARD = {"title": "Broken", "goal": 10, "dice": [3], "squares": {"11": {"pay": 1}}}


class Page(HTMLParser):
    """`tables` holds rows of cells, `elements` each tag with its attributes, and `text` all that can be read."""

    def __init__(self, html):
        super().__init__()
        self.tables, self.elements, self.text, self._cell = [], [], "", False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("th", "td"):
            self.tables[-1][-1].append("")
            self._cell = True

    def handle_endtag(self, tag):
        self._cell = self._cell and tag not in ("th", "td")

    def handle_data(self, data):
        if self.cdata_elem == "style":
            return
        self.text += data
        if self._cell:
            self.tables[-1][-1][-1] += data

    def table(self, label):
        """The first table that has a row with this label."""
        return next(table for table in self.tables if any(row[0] == label for row in table[1:]))


def markdown_page(path):
    return Page(MarkdownIt("commonmark").enable("table").render(path.read_text("utf-8")))
