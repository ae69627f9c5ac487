"""Labelled text, as `train` and `evaluate` read it."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

from intone.settings import File
from intone_lexica.errors import IntoneError
from intone_lexica.files.tables import column_key, read_table

logger = logging.getLogger("intone")


@dataclass(frozen=True)
class Examples:
    """Texts with a label each. `splits` has each row's split, if the file names any."""

    name: str
    texts: list[str]
    labels: list[str]
    splits: list[str] | None = None

    def of_splits(self, wanted: Sequence[str], *, inverse: bool = False) -> "Examples":
        """The rows whose `split` column is among `wanted`, or else all the others."""
        if self.splits is None:
            raise IntoneError(f"{self.name} has no column 'split'")
        keys = {split.casefold() for split in wanted}
        if missing := sorted(keys - set(self.splits)):
            known = ", ".join(map(repr, sorted(set(self.splits))[:12]))
            raise IntoneError(f"{self.name} has no rows of split {missing[0]!r}; it has {known}")
        rows = [row for row, split in enumerate(self.splits) if (split in keys) != inverse]
        columns = (self.texts, self.labels, self.splits)
        texts, labels, splits = ([column[row] for row in rows] for column in columns)
        return Examples(self.name, texts, labels, splits)

    def classes(self) -> Counter[str]:
        """The rows of each label, or an error if there is nothing to tell apart."""
        counts = Counter(self.labels)
        if not counts:
            raise IntoneError(f"{self.name} has no rows with both a text and a label")
        if len(counts) == 1:
            raise IntoneError(
                f"{self.name} has only one class, {self.labels[0]!r}: at least two are needed"
            )
        if len(counts) > max(50, len(self.labels) / 2):
            raise IntoneError(
                f"{self.name} has {len(counts)} different labels in {len(self.labels)} rows: "
                "name the column of classes with --label-column"
            )
        return counts


def _key(label: str) -> str:
    """What is compared of a label: not its case, its letters' width or a final stop."""
    return normalize("NFKC", label).casefold().removesuffix(".")


def read_examples(
    path: File,
    *,
    text_column: str = "text",
    label_column: str = "label",
    encoding: str | None = None,
) -> Examples:
    """Read CSV, TSV, xlsx or JSON Lines. Labels that differ only in case are one label."""
    table = read_table(path, encoding=encoding, columns=(text_column, label_column))
    texts = table.column(text_column, option="--text-column")
    labels = [
        normalize("NFC", " ".join(cell.split()))
        for cell in table.column(label_column, option="--label-column")
    ]
    rows = [row for row, pair in enumerate(zip(texts, labels, strict=True)) if all(pair)]
    if rows and len(rows) < len(texts):
        first = table.lines[min(set(range(len(texts))) - set(rows))]
        message = "%s: left out %d row(s) with no text or no label, the first on line %d"
        logger.warning(message, table.name, len(texts) - len(rows), first)
    # The commonest spelling comes last, and so wins.
    spelling = {_key(label): label for label, _ in reversed(Counter(labels).most_common())}
    names = list(map(column_key, table.header))
    split = names.index("split") if "split" in names else None
    return Examples(
        table.name,
        [texts[row] for row in rows],
        [spelling[_key(labels[row])] for row in rows],
        None if split is None else [table.rows[row][split].casefold() for row in rows],
    )
