"""Holds back an input's first sentences while they do not tell their language."""

from intone.data import Sentence

# A chapter's number, a name and an `OK.` may come first. Nothing longer fails to tell.
_MOST_WAITING = 3


class Opening:
    """`1.` or `OK.` takes the language of the first sentence after it that has one."""

    def __init__(self) -> None:
        self.waiting: list[Sentence] = []  # the latest sentences, in order
        self.is_over = False

    def add(self, sentence: Sentence, tells: bool) -> None:
        if not tells and len(self.waiting) < _MOST_WAITING:
            self.waiting.append(sentence)
            return
        for earlier in self.waiting:
            earlier.lang = sentence.lang
        self.waiting.clear()
        self.is_over = True
