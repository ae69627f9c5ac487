"""ARN-R, the Reduced Associative Relational Network of Trilla, Alías and Lozano.

Each class is a graph of word and collocation counts. A sentence's own terms are the dimensions
of the space, each class is projected onto just those, and the highest cosine wins.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intone import Language, Sentence
from intone.model_files import load_model, unpacking
from intone.settings.value_checks import choice, switch
from intone.words import Tokens
from intone_plugins.classifiers.base import Arrays, Classifier, shipped_file
from intone_plugins.classifiers.decision import Calibration, Decision, Scored, calibrate
from intone_plugins.classifiers.terms import Presence, Terms, is_part

WEIGHTINGS = ("share", "tf", "itf", "rf")
STEM = (5,)

# With `share`, one more dimension that is alike in all classes. Without it a sentence of one
# term has a cosine of 1 with every class that ever saw the term.
_ANCHOR = 0.5
_CALIBRATION_ROWS = 2000


def _products(counts: NDArray[Any], totals: NDArray[Any], weighting: str) -> NDArray[np.float32]:
    """What each term adds to the dot products, the classes' squared norms and the sentence's.

    `counts` is (terms, classes), and `totals` has the count of all terms in each class. The
    result has one more row, for the blank term.
    """
    classes = counts.shape[1]
    overall = counts.sum(axis=1, keepdims=True)
    own = (overall > 0).astype(float)  # the sentence vector: its known terms are present
    blank = np.zeros(2 * classes + 1)
    if weighting == "tf":
        weights = counts
    elif weighting == "itf":
        weights = (counts > 0) * np.log(totals.clip(1) / counts.clip(1))
    elif weighting == "rf":
        weights = np.log1p(counts) * np.log2(2 + counts / (overall - counts).clip(1))
    else:
        rates = counts / totals.clip(1)
        own *= 1 - np.log(overall.clip(1)) / np.log(totals.sum() + 1)
        weights = own * rates / np.linalg.norm(rates, axis=1, keepdims=True).clip(1e-30)
        blank = _ANCHOR * np.repeat([classes**-0.5, 1 / classes, 1], [classes, classes, 1])
    return np.vstack([np.hstack([own * weights, weights**2, own**2]), blank], dtype=np.float32)


def _cosines(sums: NDArray[np.float32]) -> NDArray[np.float32]:
    classes = len(sums) // 2
    return sums[:classes] / np.sqrt(sums[classes:-1] * sums[-1] + np.float32(1e-20))  # type: ignore[no-any-return]


class Network:
    """The graphs of all classes: a count for each term in each."""

    def __init__(self, terms: Terms, counts: NDArray[Any], weighting: str) -> None:
        self.terms, self.counts, self.weighting = terms, counts, weighting
        self._totals = counts.sum(axis=0, dtype=float)
        self._products = _products(counts.astype(float), self._totals, weighting)
        # A tie goes to the larger class.
        self._precedence = (1e-6 * self._totals / max(1, self._totals.max()))[:, None]

    def score(self, tokens: Tokens) -> Scored:
        presence = self.terms.presence(tokens)
        return Scored(_cosines(presence.sums(self._products)) + self._precedence, presence.informed)

    def held_out(self, rows: Any, classes: NDArray[np.intp]) -> NDArray[np.float32]:
        """The cosines of training sentences (`Terms.counts`), each with its own counts removed."""
        lengths = np.diff(rows.indptr)
        counts = self.counts[rows.indices].astype(float)
        counts[np.arange(rows.nnz), classes.repeat(lengths)] -= rows.data
        with_blanks = np.insert(np.arange(rows.nnz), rows.indptr[1:], rows.nnz)
        presence = Presence(with_blanks, rows.indptr[:-1] + np.arange(len(lengths)))
        return _cosines(presence.sums(_products(counts, self._totals, self.weighting)))

    def variant(self, weighting: str, collocations: bool) -> "Network":
        """This network as those options would have trained it."""
        words = [weighting == "share" or not is_part(word) for word in self.terms.words]
        keep = np.concatenate([words, np.full(len(self.terms.pairs), collocations)])
        terms, kept = (self.terms, keep) if keep.all() else self.terms.subset(keep)
        return Network(terms, self.counts[kept], weighting)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        terms, pairs = self.terms.stored()
        counts = self.counts.astype(np.min_scalar_type(int(self.counts.max(initial=0))))
        return {"terms": terms, "weighting": self.weighting}, {"pairs": pairs, "counts": counts}


class ArnR(Classifier):
    """`tf`, `itf` and `rf` are the paper's weights. `share` is ours, and counts stems too."""

    name = "arnr"

    def __init__(
        self,
        task: str = "sentiment",
        weighting: str = "share",
        collocations: bool = True,
        threshold: float | None = None,
    ) -> None:
        super().__init__(task, threshold)
        self.weighting = choice(*WEIGHTINGS)(weighting, "weighting")
        self.collocations = switch(collocations, "collocations")

    def learn(
        self, sentences: Sequence[Sentence], classes: NDArray[np.intp]
    ) -> tuple[Network, Calibration]:
        cuts = STEM if self.weighting == "share" else ()
        terms = Terms.learn(sentences, collocations=self.collocations, cuts=cuts)
        rows = terms.counts(sentences)
        network = Network(terms, rows.T @ np.eye(classes.max() + 1)[classes], self.weighting)
        sample = np.random.default_rng(0).permutation(len(classes))[:_CALIBRATION_ROWS]
        cosines = network.held_out(rows[sample], classes[sample])
        return network, calibrate(cosines, classes[sample])

    @staticmethod
    def restore(metadata: dict[str, Any], arrays: Arrays, classes: int) -> Network:
        terms = Terms.restored(metadata["terms"], arrays["pairs"])
        weighting = WEIGHTINGS[WEIGHTINGS.index(metadata["weighting"])]
        return Network(terms, arrays["counts"].reshape(terms.blank, classes), weighting)

    def shipped(self, language: Language) -> tuple[Network, Decision] | None:
        return _shipped(language, self.task, self.weighting, self.collocations)


def variant_name(weighting: str, collocations: bool) -> str:
    return weighting + "+collocations" * collocations


@lru_cache(maxsize=64)
def _shipped(
    language: Language, task: str, weighting: str, collocations: bool
) -> tuple[Network, Decision] | None:
    path = shipped_file(language, ArnR.name)
    if path is None:
        return None
    metadata, arrays, _ = load_model(path, ArnR.name)
    if task not in metadata:
        return None
    with unpacking(path):
        decision = Decision(**metadata[task]["decisions"][variant_name(weighting, collocations)])
        own = {name: arrays[f"{task}.{name}"] for name in ("pairs", "counts")}
        network = ArnR.restore(metadata[task], own, len(decision.labels))
    return network.variant(weighting, collocations), decision
