"""Writing a drawing as SVG. Text stays text, and has a fixed width, so that it fits whichever font the reader has."""

from xml.etree.ElementTree import Element, SubElement, tostring

from goose_markov.report.board import lettering
from goose_markov.report.board.drawing import INK, Group, Item, Picture, Placing, Shape, Text

_FONTS = "STIXGeneral, 'Times New Roman', Times, 'Liberation Serif', Tinos, serif"
_EMOJI_FONTS = "'Apple Color Emoji', 'Segoe UI Emoji', 'Noto Color Emoji', serif"
_FACES = {"regular": {}, "bold": {"font-weight": "bold"}, "italic": {"font-style": "italic"}}


def to_svg(item: Item, width: float, height: float, label: str, *, true_size: bool, fingerprint: str = "") -> str:
    """Without `true_size`, the picture fills the space that a page gives it. A report's panel has a `fingerprint`."""
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width:g} {height:g}", role="group")
    root.attrib |= {"aria-label": lettering.clean(label), "font-family": _FONTS, "fill": INK}
    root.attrib |= {"stroke-linejoin": "round", "stroke-linecap": "round", "text-rendering": "geometricPrecision"}
    if true_size:
        root.attrib |= {"width": f"{width:g}pt", "height": f"{height:g}pt"}
    if fingerprint:
        root.attrib |= {"role": "img", "data-fingerprint": fingerprint}
    _add(root, item)
    return tostring(root, encoding="unicode")


def _add(parent: Element, item: Item) -> None:
    match item:
        case Shape():
            element = SubElement(parent, "path", d=item.outline, fill=item.fill)
            if item.stroke != "none":
                element.attrib |= {"stroke": item.stroke, "stroke-width": f"{item.width:.2f}"}
            if item.dashes:
                element.set("stroke-dasharray", " ".join(f"{dash:.2f}" for dash in item.dashes))
            if item.opacity < 1:
                element.set("opacity", f"{item.opacity:g}")
        case Text():
            element = SubElement(parent, "text", _FACES[item.face], x=f"{item.x:.1f}", y=f"{item.y:.1f}")
            length = lettering.width(item.words, item.size, item.face)
            element.attrib |= {"font-size": f"{item.size:.2f}", "textLength": f"{length:.1f}"}
            element.set("lengthAdjust", "spacingAndGlyphs")
            if item.colour != INK:
                element.set("fill", item.colour)
            element.text = item.words
        case Picture(is_image=True):
            box = {"x": item.left, "y": item.top, "width": item.width, "height": item.height}
            SubElement(parent, "image", {name: f"{length:.1f}" for name, length in box.items()}, href=item.content)
        case Picture():
            # Each font of emoji has a width of its own, so this text is centred, and not stretched.
            text = item.as_text(lettering.EMOJI_WIDTH)
            group = SubElement(parent, "g", {"text-anchor": "middle", "font-size": f"{text.size:.2f}"})
            if not text.words.isascii():
                group.set("font-family", _EMOJI_FONTS)
            SubElement(group, "text", x=f"{item.left + item.width / 2:.1f}", y=f"{text.y:.1f}").text = text.words
        case Group():
            element = SubElement(parent, "g", dict(item.attributes))
            if item.placing != Placing():
                x, y, scale = item.placing
                element.set("transform", f"translate({x:.1f} {y:.1f}) scale({scale:.3f})")
            if item.title:
                SubElement(element, "title").text = item.title
            for inner in item.items:
                _add(element, inner)
