"""Rating the rarer forms, for which no encoder is run, from their spaCy vectors and their parts."""

import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from intone_lexica.expansion.regression import Floats
from intone_lexica.lexicon import FullLexicon
from lexica.recipes.core import Core

_HELD_OUT_EVERY = 6


def rate_rare(core: Core, ratings: Floats, kinds: NDArray[np.uint8]) -> dict[str, Floats]:
    """Both estimates imitate the core's ratings, and are blended as suits held-out core words."""
    vocabulary = core.vocabulary
    in_core = set(core.keys)
    rare = [row for row, key in enumerate(vocabulary.keys) if key not in in_core]
    rare_keys = [vocabulary.keys[row] for row in rare]
    held_out = np.arange(len(core.keys)) % _HELD_OUT_EVERY == 0
    held_out[: len(core.training.words)] = False
    kept = np.flatnonzero(~held_out)

    with_vectors = kept[core.vectors[kept].any(axis=1)]
    network = MLPRegressor(
        hidden_layer_sizes=(256,), alpha=0.01, batch_size=256, max_iter=12, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stops early
        network.fit(_scaled(core.vectors[with_vectors]), ratings[with_vectors].astype(np.float32))

    def design(keys: list[str], vectors: Floats, rows: NDArray[np.intp]) -> Floats:
        known = FullLexicon.build(
            [core.keys[row] for row in rows], ratings[rows], kinds=kinds[rows]
        )
        by_parts = known.rate(keys)
        has_stem = np.array([key != near for key, near in zip(keys, by_parts.keys, strict=True)])
        has_vector = vectors.any(axis=1)
        estimates = np.stack([by_parts.values, network.predict(_scaled(vectors))], axis=2)
        estimates[~has_vector, :, 1] = 0
        # Each estimate gets its own weight in each of four cases.
        cases = np.eye(4)[has_stem * 2 + has_vector]
        return np.reshape(estimates[..., None] * cases[:, None, None], (len(keys), 3, -1))

    trial = design(
        [core.keys[row] for row in np.flatnonzero(held_out)], core.vectors[held_out], kept
    )
    final = design(rare_keys, vocabulary.vectors[rare], np.arange(len(core.keys)))
    blended = np.empty((len(rare), 3))
    for dimension in range(3):
        known = trial[:, dimension]
        # Shrunk toward an even blend, for the cases that few held-out words are in.
        residuals = ratings[held_out, dimension] - known.sum(axis=1) / 2
        shift = np.linalg.solve(known.T @ known + np.eye(known.shape[1]), known.T @ residuals)
        blended[:, dimension] = final[:, dimension] @ (0.5 + shift)
    return dict(zip(rare_keys, blended, strict=True))


def _scaled(vectors: Floats) -> NDArray[np.float32]:
    floats = vectors.astype(np.float32)
    scaled: NDArray[np.float32] = 4 * floats / np.linalg.norm(floats, axis=1)[:, None].clip(1e-6)
    return scaled
