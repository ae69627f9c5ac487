"""The one reader of tables as people save them: CSV, TSV, xlsx and JSON Lines."""

import csv
import io
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from intone_lexica.decoding import decode
from intone_lexica.errors import IntoneError

HeaderTest = Callable[[list[str]], bool]
_Rows = list[tuple[int, list[str]]]

_DELIMITERS = "\t;,|"
_HEADER_WITHIN = 30
_SEPARATOR_HINT = re.compile(r'\A"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)


def column_key(name: str) -> str:
    """What is compared of a column's name: not its case, spacing or underscores."""
    return re.sub(r"[\s_-]+", " ", name).strip().casefold()


@dataclass(frozen=True)
class Table:
    """Stripped text cells. Every row is as wide as the header; `lines` are for messages."""

    name: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

    def index(self, column: str, *, option: str) -> int:
        """Find a column by name, or raise an error that points to `option`."""
        found = [i for i, name in enumerate(self.header) if name == column] or [
            i for i, name in enumerate(self.header) if column_key(name) == column_key(column)
        ]
        if len(found) > 1:
            raise IntoneError(f"{self.name} has {len(found)} columns named {column!r}: rename one")
        if not found:
            raise IntoneError(
                f"{self.name} has no column {column!r}; it has {self.listing()}: "
                f"name one with {option}"
            )
        return found[0]

    def column(self, column: str, *, option: str) -> list[str]:
        index = self.index(column, option=option)
        return [row[index] for row in self.rows]

    def listing(self) -> str:
        names = [repr(name[:30]) for name in self.header if name]
        return ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    columns: Sequence[str] = (),
    is_header: HeaderTest | None = None,
) -> Table:
    """Read a table, whatever its file name says, leaving out titles and empty rows.

    The header is the first row that names all `columns`, or that passes `is_header`. Failing
    that, it is the first row as wide as most, so that a message can list what the file has.
    """
    name, data = str(path), Path(path).read_bytes()
    wanted = set(map(column_key, columns))
    test = is_header or (lambda cells: bool(wanted) and wanted <= set(map(column_key, cells)))
    if data.startswith(b"PK") and b"xl/workbook" in data:
        sheets = _read_sheets(data, name)
        rows = max(sheets, key=lambda sheet: (_find_header(sheet, test)[0], bool(sheet)))
    else:
        text = decode(data, name=name, encoding=encoding)
        if text.lstrip().startswith("{"):
            return _read_json_lines(text, name)
        rows = _read_delimited(text, name, test)
    if not rows:
        raise IntoneError(f"{name} is empty")
    start = _find_header(rows, test)[1]
    header = rows[start][1]
    # Files joined end to end repeat their header.
    body = [(line, cells) for line, cells in rows[start + 1 :] if cells != header]
    width = len(header)
    for line, cells in body:
        if any(cells[width:]):
            raise IntoneError(
                f"{name}, line {line}: {len(cells)} cells under {width} column names; "
                "put quotes round a cell that holds the separator"
            )
    padded = [cells[:width] + [""] * (width - len(cells)) for _, cells in body]
    return Table(name, header, padded, [line for line, _ in body])


def _find_header(rows: _Rows, test: HeaderTest) -> tuple[bool, int]:
    """Return whether a row passes the test, and the index of the header."""
    top = [cells for _, cells in rows[:_HEADER_WITHIN]]
    for index, cells in enumerate(top):
        if test(cells):
            return True, index
    filled = [sum(map(bool, cells)) for cells in top]
    usual = max(filled, key=lambda count: (filled.count(count), count), default=0)
    return False, next((index for index, count in enumerate(filled) if count >= usual), 0)


def _tidy(rows: Iterable[tuple[int, Iterable[str]]]) -> Iterator[tuple[int, list[str]]]:
    for line, raw in rows:
        cells = [cell.strip() for cell in raw]
        if any(cells):
            yield line, cells


def _split(
    text: str, delimiter: str, *, quoted: bool, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {line}: a quote is not closed as it should be ({error})") from None


def _read_delimited(text: str, name: str, test: HeaderTest) -> _Rows:
    hint = _SEPARATOR_HINT.match(text)
    text = _SEPARATOR_HINT.sub("", text).removesuffix("\x1a")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))

    def fitness(delimiter: str) -> tuple[bool, bool, float]:
        top = list(islice(_tidy(_split(text[:200_000], delimiter, quoted=True)), _HEADER_WITHIN))
        passes, start = _find_header(top, test)
        widths = [len(cells) for _, cells in top[start:]] or [0]
        return passes, widths[0] > 1, Counter(widths)[widths[0]] / max(len(top), 1)

    delimiter = hint[1] if hint else max(_DELIMITERS, key=fitness)
    try:
        rows = list(_split(text, delimiter, quoted=True, strict=True))
    except csv.Error as error:
        return _read_with_stray_quotes(text, delimiter, f"{name}, {error}")
    if delimiter == "\t" and not _quotes_are_markup(rows, text):
        rows = list(_split(text, delimiter, quoted=False))
    return list(_tidy(rows))


def _read_with_stray_quotes(text: str, delimiter: str, message: str) -> _Rows:
    """Read a file whose quotes break the rules of CSV, if a line is plainly a row."""
    if delimiter == "\t":
        return list(_tidy(_split(text, delimiter, quoted=False)))
    # A space after a closing quote does no harm, unless rows have run together.
    rows = list(_tidy(_split(text, delimiter, quoted=True)))
    if any("\n" in cell or "\r" in cell for _, cells in rows for cell in cells):
        raise IntoneError(message)
    return rows


def _quotes_are_markup(rows: _Rows, text: str) -> bool:
    """Whether a spreadsheet quoted this TSV. Most TSV has no quoting, and its quotes are text."""
    cells = [cell for _, row in rows for cell in row]
    if any("\t" in cell and ("\n" in cell or "\r" in cell) for cell in cells):
        return False
    with_quotes = islice((cell for cell in cells if '"' in cell), 20)
    return all('"' + cell.replace('"', '""') + '"' in text for cell in with_quotes)


def _read_sheets(data: bytes, name: str) -> list[_Rows]:
    import warnings

    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    except Exception as error:  # openpyxl lets through whatever zipfile or its parser raises
        raise IntoneError(f"{name} is a damaged workbook: {error}") from None
    return [
        list(_tidy(enumerate((map(_cell_text, row) for row in sheet.values), 1)))
        for sheet in book.worksheets
    ] or [[]]


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _read_json_lines(text: str, name: str) -> Table:
    records = {}
    for line, source in enumerate(io.StringIO(text, newline=None), 1):
        if source.strip():
            try:
                records[line] = {**json.loads(source)}
            except (ValueError, TypeError, RecursionError):
                raise IntoneError(f"{name}, line {line}: not a JSON object on one line") from None
    header = list({key: None for record in records.values() for key in record})
    rows = [[_cell_text(record.get(key)).strip() for key in header] for record in records.values()]
    return Table(name, header, rows, list(records))
