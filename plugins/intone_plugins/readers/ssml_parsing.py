"""Parses XML as it arrives, and never fetches or expands anything."""

from collections.abc import Callable
from xml.parsers import expat

from intone_lexica.errors import IntoneError

LONGEST_TAG = 1_000_000
"""Bytes in one tag or comment."""

_AFTER_THE_ROOT = {
    expat.errors.codes[expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT],
    expat.errors.codes[expat.errors.XML_ERROR_MISPLACED_XML_PI],
}


class XmlStream:
    """One document, or several that each start a line, as split output has them.

    This is Expat and not lxml, because Alexa's and Polly's documents use prefixes that they do
    not declare, and only Expat reads names without regard to namespaces.
    """

    def __init__(
        self,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[], None],
        text: Callable[[str], None],
    ) -> None:
        self._start, self._end, self._text = start, end, text
        self._lines = 0  # before the current document
        self._columns = 0  # before it, on its first line
        self._after_return = False
        self._parser: expat.XMLParserType | None = None
        self._depth = 0
        self._ended = False  # the root has closed
        self._fed = 0
        self._unparsed = b""

    def feed(self, piece: str) -> None:
        data = piece.encode(errors="surrogatepass")  # for Expat to refuse, with the place
        while data:
            if self._parser is None and not (data := self._skip_blank(data)):
                return
            data = self._parse(data, final=False)

    def finish(self) -> None:
        while self._parser is not None and (rest := self._parse(b"", final=True)):
            self._parse(rest, final=False)

    def error(self, cause: str) -> IntoneError:
        """An error at the place that the parser has reached."""
        assert self._parser is not None
        line, column = self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1
        column += self._columns if line == 1 else 0
        return IntoneError(f"SSML input, line {self._lines + line}, column {column}: {cause}")

    def _skip_blank(self, data: bytes) -> bytes:
        """XML allows nothing before its declaration, but templates often leave a blank line."""
        rest = data.removeprefix("\ufeff".encode()).lstrip(b" \t\r\n")
        for byte in data[: len(data) - len(rest)]:
            self._lines += byte == ord("\r") or (byte == ord("\n") and not self._after_return)
            self._columns = self._columns + 1 if byte in b" \t" else 0
            self._after_return = byte == ord("\r")
        return rest

    def _parse(self, data: bytes, final: bool) -> bytes:
        """Returns the start of the next document, if it met one."""
        parser = self._parser or self._new_parser()
        self._fed += len(data)
        self._unparsed += data
        try:
            parser.Parse(data, final)
        except expat.ExpatError as error:
            if self._ended and error.code in _AFTER_THE_ROOT and error.offset == 0:
                self._parser = None
                self._lines += error.lineno - 1
                self._columns = 0
                return self._from(parser.ErrorByteIndex)
            cause = expat.ErrorString(error.code)
            if final and self._depth:
                cause = "it ends before </speak>"
            elif not self._depth and not self._ended:
                cause += "; SSML starts with <speak>"
            raise self.error(f"malformed XML: {cause}") from None
        self._unparsed = self._from(max(parser.CurrentByteIndex, 0))
        if len(self._unparsed) > LONGEST_TAG:
            raise self.error(f"a tag or comment is longer than {LONGEST_TAG:,} bytes")
        return b""

    def _from(self, index: int) -> bytes:
        return self._unparsed[max(0, len(self._unparsed) - (self._fed - index)) :]

    def _new_parser(self) -> expat.XMLParserType:
        # The text is decoded already, whatever its declaration says.
        parser = self._parser = expat.ParserCreate("utf-8")
        self._ended, self._fed, self._unparsed = False, 0, b""
        if hasattr(parser, "SetReparseDeferralEnabled"):
            parser.SetReparseDeferralEnabled(False)  # it would hold a stream's sentences back
        parser.StartElementHandler = self._on_start
        parser.EndElementHandler = self._on_end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._on_doctype
        parser.SkippedEntityHandler = self._on_entity
        return parser

    def _on_start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._start(name, attributes)

    def _on_end(self, name: str) -> None:
        self._depth -= 1
        self._ended = not self._depth
        self._end()

    def _on_doctype(self, name: str, system: str | None, public: str | None, subset: bool) -> None:
        if subset:
            raise self.error("a DOCTYPE that declares entities or anything else is not accepted")

    def _on_entity(self, name: str, is_parameter: bool) -> None:
        raise self.error(f"undefined entity &{name};")
