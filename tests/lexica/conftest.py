import numpy as np
import pytest

CONSONANTS, VOWELS = "bdfgklmnprstvz", "aeiou"


class World:
    """An invented language whose words have a true valence and arousal, and keep like company."""

    def __init__(self, folder):
        rng = np.random.default_rng(0)
        syllables = [consonant + vowel for consonant in CONSONANTS for vowel in VOWELS]
        self.words = list(dict.fromkeys("".join(rng.choice(syllables, 3)) for _ in range(400)))
        self.truth = rng.uniform(-1, 1, (len(self.words), 2))
        self.rated, self.unrated = slice(0, 200), slice(200, None)
        self.norms, self.vectors, self.corpus = (
            folder / name for name in ("n.csv", "v.vec", "c.txt")
        )

        rows = zip(self.words[self.rated], 5 + 4 * self.truth[self.rated], strict=True)
        self.norms.write_text(
            "word,valence,arousal\n" + "".join(f"{w},{v:.2f},{a:.2f}\n" for w, (v, a) in rows)
        )
        vectors = self.truth @ rng.normal(size=(2, 20)) + rng.normal(size=(len(self.words), 20))
        lines = (
            f"{w} {' '.join(f'{x:.4f}' for x in v)} \n"
            for w, v in zip(self.words, vectors, strict=True)
        )
        self.vectors.write_text(f"{len(self.words)} 20\n" + "".join(lines))

        markers = ["".join(rng.choice(syllables, 4)) for _ in range(30)]
        self.corpus.write_text(
            "".join(
                f"{word} {markers[int(np.clip(15 + 12 * valence + rng.normal(0, 2), 0, 29))]}.\n"
                for word, (valence, _) in zip(self.words, self.truth, strict=True)
                for _ in range(12)
            )
        )

    def r(self, lexicon, dimension=0):
        """How well a lexicon rates the words that the norms leave out."""
        estimates = lexicon.rate(self.words[self.unrated]).values[:, dimension]
        return np.corrcoef(estimates, self.truth[self.unrated, dimension])[0, 1]


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
