"""What a sentence is spelled in: elements for lxml to write, and runs of text inside them."""

from dataclasses import dataclass, field
from xml.parsers import expat

from lxml import etree

from intone.write import measure
from intone_lexica.errors import IntoneError

# Amazon's synthesizers want a prefix that nothing declares. Elements made by lxml's HTML parser
# take their names as they are, colons and all, and are serialised as XML like any others.
_LITERAL_NAMES = etree.HTMLParser()


@dataclass(slots=True)
class Element:
    """An element, without the text that it stands around. Equal neighbours are written as one."""

    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    identity: object = None  # tells apart neighbours that are spelled alike
    content: str = ""  # XML at its start
    _size: tuple[int, int] | None = field(default=None, repr=False)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Element)
            and self.identity == other.identity
            and self.name == other.name
            and self.attributes == other.attributes
        )

    def node(self) -> "etree._Element":
        try:
            node = _LITERAL_NAMES.makeelement(self.name, self.attributes)
        except ValueError:
            raise IntoneError(
                f"<{self.name}> with {self.attributes} holds a character that SSML cannot carry"
            ) from None
        if self.content:
            parsed = _parse(self.content)
            node.text = parsed.text
            node.extend(parsed)
        return node

    def size(self) -> tuple[int, int]:
        """The bytes and characters of its start tag, content and end tag."""
        if self._size is None:
            node = self.node()
            node.text = node.text or ""
            self._size = measure(etree.tostring(node, encoding=str))
        return self._size


Elements = tuple[Element, ...]
Run = tuple[Elements, str | Element]
"""Text or an empty element, with the elements that it stands in, outermost first."""


@dataclass(slots=True)
class Piece:
    """A sentence, or something that stands between sentences."""

    shared: Elements  # these stay open for as long as the next piece has them too
    runs: list[Run]
    apart: bool = False  # a gap stands before it, even inside a sentence


def xml_builder() -> etree.TreeBuilder:
    """Builds the XML of a tag's `content`, whose prefixes need no declaration."""
    return etree.TreeBuilder(parser=_LITERAL_NAMES)


def _parse(content: str) -> "etree._Element":
    builder, parser = xml_builder(), expat.ParserCreate()
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(f"<content>{content}</content>", True)
    except expat.ExpatError as error:
        raise IntoneError(f"a tag's content is not XML: {error}") from None
    return builder.close()
