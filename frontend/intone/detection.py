"""Follows the language through an input."""

from collections.abc import Sequence

from intone.data import Boundary
from intone.language import Language
from intone.segmentation.rules import SplittingRules, merged


class LanguageTracker:
    """For an input whose language was named."""

    def __init__(self, tag: str, rules: SplittingRules, abbreviations: Sequence[str]) -> None:
        self.current = self._default = tag
        self._rules = rules.with_titles(abbreviations)

    def rules_for(self, text: str) -> SplittingRules:
        return self._rules

    def settle(self, text: str, chunks: list[str], follows: Boundary) -> str:
        return self.current

    def impose(self, tag: str | None) -> None:
        self.current = tag or self._default

    def reset(self) -> None:
        self.current = self._default


class Detector:
    def __init__(self, languages: Sequence[Language]) -> None:
        self.rules = merged(each.splitting for each in languages)


class DetectingTracker(LanguageTracker):
    def __init__(self, detector: Detector, fallback: str, abbreviations: Sequence[str]) -> None:
        super().__init__(fallback, detector.rules, abbreviations)
