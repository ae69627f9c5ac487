import csv
import gzip
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone_lexica import IntoneError
from intone_lexica.files.tables import read_table, read_tsv

COLUMNS = ["text", "label"]
ROWS = [["Schön, oder?", "pos"], ["null", "neg"]]


def rows_of(path):
    table = read_table(path, columns=COLUMNS)
    return [list(row) for row in zip(*(table.column(c, option="") for c in COLUMNS), strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"Schön, oder?",pos\nnull,neg',
        'text, label\n"Schön, oder?" , pos\nnull, neg',
        "Text;LABEL\r\nSchön, oder?;pos\r\n;\r\n\r\nnull;neg\r\n",
        "label\ttext\rpos\tSchön, oder?\rneg\tnull\r",
        "text\tlabel\nSchön, oder?\0\tpos\nnull\tneg\n",
        "sep=|\ntext|label\nSchön, oder?|pos\nnull|neg\n",
        "My data, 2020; v2\n\ntext\tlabel\t\nSchön, oder?\tpos\t\ntext\tlabel\t\nnull\tneg\t\n",
        '"text"\t"label"\n"Schön, oder?"\t"pos"\n"null"\t"neg"\n',
        '{"text": "Schön, oder?", "label": "pos"}\n\n{"label": "neg", "text": "null"}\n',
        "text;label\nSchön, oder?;pos\nnull;neg\n".encode("cp1252"),
        "text\tlabel\nSchön, oder?\tpos\nnull\tneg\n".encode("utf-16"),
        "text;label\nSchön, oder?;pos\nnull;neg\n".encode("utf-8-sig"),
    ],
)
def test_ways_of_saving_give_one_table(saved, content):
    assert rows_of(saved(content)) == ROWS


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me", "first"])
    sheet = book.create_sheet()
    for row in [["A title"], [], ["Text", "Label"], *ROWS, [True, 1]]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert rows_of(tmp_path / "book.xlsx") == [*ROWS, ["true", "1"]]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Stop', "in the middle", 'there," he said'],
        ['"Stop', "in the middle", 'there"'],
        ['"Stop" he said', "fine"],
        ['"Stop"', 'he said "no" twice'],
    ],
)
def test_quotes_in_an_unquoted_tsv_are_text(saved, texts):
    path = saved("text\tlabel\n" + "".join(f"{text}\tx\n" for text in texts))
    assert rows_of(path) == [[text, "x"] for text in texts]


CELLS = st.text('ab é,;|"\n', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_quotes_comes_back(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([COLUMNS, *rows])
    path = tmp_path_factory.getbasetemp() / "quoted.txt"
    path.write_bytes(text.getvalue().encode())
    assert rows_of(path) == rows


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_first_quote_far_down_is_still_markup(saved, delimiter):
    rows = [COLUMNS, *[["plain", "x"]] * 5000, ['he said "no"', "x"]]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    assert rows_of(saved(text.getvalue())) == rows[1:]


def test_the_projects_own_tables_have_no_quoting(tmp_path):
    (path := tmp_path / "own.tsv.gz").write_bytes(gzip.compress(b'text\tlabel\n"Go,\tx\nshort\n'))
    assert list(read_tsv(path)) == [{"text": '"Go,', "label": "x"}, {"text": "short", "label": ""}]


def test_an_empty_cell_keeps_its_place(saved):
    assert read_table(saved("a\tb\tc\n1\t\t3\n\t2\n")).rows == [["1", "", "3"], ["", "2", ""]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("text,label\nyes,pos\nwell, no,neg\n", "line 3: 3 cells under 2 column names"),
        ('text,label\n"open,pos\nnext,neg\n', "line 2: a quote is not closed"),
        ('text,label\nfine,pos\n"open,pos\n', "line 3: a quote is not closed"),
        ("Title\nsentence,label\nyes,pos\n", "no column 'text'; it has 'sentence', 'label'"),
        ("text,text,label\na,b,c\n", "2 columns named 'text'"),
        ('{"text": "a"}\n[1]\n', "line 2: not a JSON object"),
        (b"%PDF-1.7", "PDF"),
        (b"PK\x03\x04 xl/workbook.xml", "damaged workbook"),
    ],
)
def test_a_bad_table_names_the_cause(saved, content, message):
    with pytest.raises(IntoneError, match=message):
        rows_of(saved(content))
