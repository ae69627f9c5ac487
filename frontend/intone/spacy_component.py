"""`nlp.add_pipe("intone")`. spaCy imports this module whenever it loads, so it stays light."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from intone.data import Sentence

# Values are plain dictionaries, so that they survive `Doc.to_bytes` and `n_process`.
for _holder in (Span, Token):
    _holder.set_extension("intone", default=None, force=True)


class Component:
    """Fills `doc.spans["intone"]`, `span._.intone` and `token._.intone`, and nothing else."""

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        from intone.frontend import Frontend

        self.name = name
        self.frontend = Frontend(**options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            texts = [doc.text for doc in batch]
            yield from map(self._annotated, batch, texts, self.frontend.analyze_many(texts))

    def _annotated(self, doc: Doc, text: str, sentences: list[Sentence]) -> Doc:
        spans = []
        for sentence in sentences:
            span = doc.char_span(
                sentence.start, sentence.end, label=sentence.label, alignment_mode="expand"
            )
            if sentence.text and span is not None:
                span._.intone = sentence.as_dict()
                spans.append(span)
                _mark_words(doc, text, sentence)
        doc.spans[self.name] = spans
        return doc


def _mark_words(doc: Doc, text: str, sentence: Sentence) -> None:
    """Give each token the word that it overlaps: the two tokenizers need not agree."""
    # A word's own offset is into the spoken form, which has lost runs of white space.
    position = sentence.start
    for word in sentence.words:
        start = text.find(word.text, position, sentence.end)
        if start < 0:
            continue
        position = start + len(word.text)
        for token in doc.char_span(start, position, alignment_mode="expand") or ():
            known = token._.intone
            if known is None or abs(word.valence) > abs(known["valence"]):
                token._.intone = asdict(word)


@Language.factory(
    "intone",
    default_config={"options": {}},
    assigns=["doc.spans", "span._.intone", "token._.intone"],
)
def make_component(nlp: Language, name: str, options: dict[str, Any]) -> Component:
    """`options` are keywords of `Frontend`. The language is the pipeline's, unless that is xx."""
    lang = "auto" if nlp.lang in (None, "xx", "mul") else nlp.lang
    return Component(name, {"lang": lang} | options)
