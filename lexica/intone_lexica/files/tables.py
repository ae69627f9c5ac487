"""Finds the named columns in a table. CleverCSV tells its dialect, and openpyxl reads workbooks."""

import csv
import gzip
import io
import json
import os
import re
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
_SAMPLE = 20_000  # characters
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]|"")*+"(?![^\t\r\n])')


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


def read_tsv(path: Path, columns: Sequence[str] | None = None) -> Iterator[dict[str, str]]:
    """The rows of a file in the project's own form: UTF-8, tabs and no quoting.

    Its first row is its header, unless `columns` names them.
    """
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        yield from csv.DictReader(file, columns, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    columns: Sequence[str] = (),
    is_header: HeaderTest | None = None,
) -> Table:
    """Read a user's CSV, TSV, xlsx or JSON Lines, leaving out titles and empty rows.

    The header is the first row that names all `columns`, or that passes `is_header`.
    """
    name, data = str(path), Path(path).read_bytes()
    wanted = set(map(column_key, columns))
    test = is_header or (lambda cells: wanted <= set(map(column_key, cells)))
    if data.startswith(b"PK") and b"xl/workbook" in data:
        sheets = _read_sheets(data, name)
    elif (text := decode(data, name=name, encoding=encoding)).lstrip().startswith("{"):
        return _read_json_lines(text, name)
    else:
        sheets = [_read_delimited(text.removesuffix("\x1a").replace("\0", ""), name, test)]
    tops = [
        (cells, rows, at) for rows in sheets for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN])
    ]
    if not tops:
        raise IntoneError(f"{name} is empty")
    # If no row passes, the fullest is the one that a message should list.
    passing = next((top for top in tops if test(top[0])), None)
    header, rows, start = passing or max(tops, key=lambda top: sum(map(bool, top[0])))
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


def _tidy(rows: Iterable[tuple[int, Iterable[object]]]) -> _Rows:
    texts = ((line, list(map(_cell_text, cells))) for line, cells in rows)
    return [(line, cells) for line, cells in texts if any(cells)]


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value).strip()


def _read_delimited(text: str, name: str, test: HeaderTest) -> _Rows:
    lines = io.StringIO(text, newline="").readlines()
    delimiter, has_quoting = _dialect(lines, test)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if not has_quoting:
        return _tidy(enumerate(csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE), 1))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    for cells in reader:
        if any("\n" in cell or "\r" in cell for cell in cells):  # rows may have run together
            try:
                list(
                    csv.reader(lines[line - 1 : reader.line_num], delimiter=delimiter, strict=True)
                )
            except csv.Error:
                raise IntoneError(f"{name}, line {line}: a quote is not closed") from None
        rows.append((line, cells))
        line = reader.line_num + 1
    return _tidy(rows)


def _dialect(lines: list[str], test: HeaderTest) -> tuple[str, bool]:
    """The delimiter, and whether quotes are markup. In most TSV they are text."""
    from clevercsv import Detector

    # A title would mislead the detector, and so would a sample from before the first quote.
    names = (re.split(f'[ "]*[{_DELIMITERS}][ "]*', line.strip('" \r\n')) for line in lines)
    top = next((at for at, cells in enumerate(islice(names, _HEADER_WITHIN)) if test(cells)), 0)
    body = next((at for at in range(top + 1, len(lines)) if '"' in lines[at]), top + 1)
    header = "".join(lines[top : top + 1])
    sample = (header + "".join(lines[body : body + 200]))[:_SAMPLE]
    possible = [each for each in _DELIMITERS if each in header] or list(_DELIMITERS)
    found = Detector().detect(sample or ",", delimiters=possible)
    delimiter = found.delimiter if found and found.delimiter else possible[0]
    # A spreadsheet leaves no quote outside its quoted cells.
    has_strays = '"' in _QUOTED_TSV_CELL.sub("", "".join(lines[top:]))
    return delimiter, delimiter != "\t" or (bool(found and found.quotechar) and not has_strays)


def _read_sheets(data: bytes, name: str) -> list[_Rows]:
    import warnings

    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    except Exception as error:  # openpyxl lets through whatever zipfile or its parser raises
        raise IntoneError(f"{name} is a damaged workbook: {error}") from None
    return [_tidy(enumerate(sheet.values, 1)) for sheet in book.worksheets]


def _read_json_lines(text: str, name: str) -> Table:
    records = {}
    for line, source in enumerate(io.StringIO(text, newline=None), 1):
        if source.strip():
            try:
                records[line] = {**json.loads(source)}
            except (ValueError, TypeError, RecursionError):
                raise IntoneError(f"{name}, line {line}: not a JSON object on one line") from None
    header = list({key: None for record in records.values() for key in record})
    rows = [[_cell_text(record.get(key)) for key in header] for record in records.values()]
    return Table(name, header, rows, list(records))
