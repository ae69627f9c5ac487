"""Names of the methods, apart from their code so that listing them imports nothing."""

# The n-gram sizes of a metric's features (None for whole words), and whether it weighs by PPMI.
METRICS: dict[str, tuple[tuple[int | None, ...], bool]] = {
    "W-B": ((None,), False),
    "W-PPMI": ((None,), True),
    "4gram-B": ((4,), False),
    "4gram-PPMI": ((4,), True),
    "2/3/4gram-B": ((2, 3, 4), False),
    "W+4gram-PPMI": ((None, 4), True),
}
ESTIMATORS = ("kernel", "ridge", "least-squares")
DEFAULT_SEEDS = 600
