import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

from intone import Frontend

TEXT = "🙂  What a\nwonderful   day! The well-meant dinner was horrible.\n\nIt opens at nine."


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("intone")
    return pipeline


def test_sentences_are_labelled_spans_with_the_librarys_results(nlp):
    doc = nlp(TEXT)
    spans = doc.spans["intone"]
    assert [(span.text, span.label_) for span in spans] == [
        ("🙂  What a\nwonderful   day!", "positive"),
        ("The well-meant dinner was horrible.", "negative"),
        ("It opens at nine.", "neutral"),
    ]
    expected = Frontend(lang="en").analyze(TEXT).sentences
    assert [span._.intone for span in spans] == [each.as_dict() for each in expected]


def test_a_span_shows_its_emotion_and_parts(nlp):
    doc = nlp('"What a wonderful day!" she whispered.')
    (span,) = doc.spans["intone"]
    assert span._.intone["emotion"] == "joy" and span._.intone["intensity"] > 0.5
    assert [(part["role"], part["manner"]) for part in span._.intone["parts"]] == [
        ("speech", "whisper"),
        ("narration", None),
    ]


def test_words_land_on_their_tokens(nlp):
    words = {token.text: token._.intone for token in nlp(TEXT)}
    assert words["wonderful"]["valence"] > 0.5 > -0.4 > words["horrible"]["valence"]
    assert (words["nine"]["text"], words["wonderful"]["source"]) == ("nine", "lexicon")
    assert words["!"] is None and words["\n"] is None


def test_a_batch_gives_what_each_text_gives_alone(nlp):
    def results(docs):
        return [[span._.intone for span in doc.spans["intone"]] for doc in docs]

    texts = [TEXT, "", "I love it!", "I love it so much!"]
    assert results(nlp.pipe(texts, batch_size=3)) == results(map(nlp, texts))


def test_a_doc_that_was_tokenized_otherwise(nlp):
    doc = nlp(Doc(nlp.vocab, words=["a wonderful day", "ended"]))
    assert [token._.intone["text"] for token in doc] == ["wonderful", "ended"]


def test_the_pipelines_own_sentences_are_left_alone(nlp):
    assert not nlp(TEXT).has_annotation("SENT_START")
    assert len(nlp("").spans["intone"]) == 0


def test_results_survive_serialization(nlp):
    doc = pickle.loads(pickle.dumps(nlp))(TEXT)
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert copy.spans["intone"][1]._.intone == doc.spans["intone"][1]._.intone is not None
    assert [token._.intone for token in copy] == [token._.intone for token in doc]


def test_language_and_options_are_saved_with_the_pipeline(tmp_path):
    german = spacy.blank("de")
    german.add_pipe("intone", config={"options": {"expressiveness": 0}})
    german.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("Wunderbar!")
    result = doc.spans["intone"][0]._.intone
    assert (result["lang"], result["label"], result["prosody"]["rate"]) == ("de", "positive", 1)


def test_spacy_finds_the_component_without_loading_the_chain():
    script = """import sys, spacy
nlp = spacy.blank("xx")
assert "intone.frontend" not in sys.modules
nlp.add_pipe("intone")
doc = nlp("Αυτή είναι μια πρόταση.")
print(doc.spans["intone"][0]._.intone["lang"])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "el\n"
