import csv
import json
import re
import shutil
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from intone import Frontend, IntoneError
from intone.model_files import load_model, save_model
from intone.settings import Settings
from intone.testing import make_sentences
from intone.training import read_examples, train
from intone.words.word_table import WordTable
from intone_lexica.lexicon import FullLexicon
from intone_lexica.storage import save_arrays

NAMES = ["maxent", "arnr", "nec"]
PROBES = ["Study for a wonderful degree.", "The awful phone has no memory.", "Soft, lovely skin."]


@pytest.fixture(scope="module")
def trained(domains, tmp_path_factory):
    """By name: a classifier in memory, and its file."""
    examples, folder = read_examples(domains / "adverts.csv"), tmp_path_factory.mktemp("models")
    return {
        name: (train(examples, Settings(classifier=name, lang="en"), folder / name), folder / name)
        for name in NAMES
    }


def test_the_worked_example(intone, domains, tmp_path):
    model = tmp_path / "adverts.model"
    assert intone("train", domains / "adverts.csv", "-o", model)[0] == 0
    _, ssml, _ = intone(
        domains / "script.txt", "--model", model, "--styles", domains / "styles.toml"
    )
    happy, neutral, sensual = re.findall("<s>(.*?)</s>", ssml)
    assert re.match(r'<prosody pitch="\+[12][.\d]*st" rate="1\d\d%"', happy)
    assert neutral == "The new laptop has a faster processor and twice the memory."
    assert re.match(r'<prosody pitch="-[12][.\d]*st" rate="8\d%" volume="-', sensual)


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_knows_its_classifier_and_predicts_the_same(trained, name):
    classifier, path = trained[name]
    text = " ".join([*PROBES, "Das ist ein wunderbares Buch für die Schule."])
    assert Frontend(model=path).analyze(text) == Frontend(classifier=classifier).analyze(text)


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_outlives_the_shipped_models(trained, name, tmp_path):
    classifier, path = trained[name]
    now = make_sentences(PROBES)
    # A later release, in which every word has changed its meaning and the models are gone.
    keys = ["wonderful", "awful", "lovely", "soft", "phone", "degree"]
    values = np.array([[-0.9, 0, 0], [0.9, 0, 0], [-0.9, 0.5, 0]] * 2)
    FullLexicon.build(keys, values).save(tmp_path / "lexicon.npz")
    language = replace(now[0].words.table.language, cues=tmp_path, models=tmp_path)
    later = make_sentences(PROBES)
    WordTable(language, FullLexicon.open(tmp_path / "lexicon.npz")).tokenize(later)
    assert later[0].words[3].valence < 0 < now[0].words[3].valence
    assert type(classifier).load(path).predict(later) == classifier.predict(now)


def test_a_threshold_applies_to_a_saved_model(trained):
    options = {"model": trained["arnr"][1], "lang": "en"}
    text = "It is the one."
    assert Frontend(**options).analyze(text).sentences[0].label != "neutral"
    strict = Frontend(**options, options={"threshold": 0.95})
    assert strict.analyze(text).sentences[0].label == "neutral"
    with pytest.raises(IntoneError, match=r"'weighting' with a saved model \(valid: threshold\)"):
        Frontend(**options, options={"weighting": "rf"})


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)


def lose_a_row(path):
    metadata, arrays, _ = load_model(path)
    name = next(each for each in ("term_weights", "counts", "centroids") if each in arrays)
    save_model(path, metadata["classifier"], metadata, arrays | {name: arrays[name][1:]})


def make_newer(path):
    save_arrays(path, kind="model", version=99, metadata={}, arrays={})


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "is damaged"),
        (flip_a_byte, "is damaged"),
        (lose_a_row, "is damaged"),
        (make_newer, "has format version 99"),
        (lambda path: path.write_bytes(b""), "is not an intone model"),
        (lambda path: path.unlink(), "No such file"),
    ],
)
def test_a_bad_file_is_refused_by_name(intone, domains, trained, tmp_path, name, harm, message):
    path = shutil.copy(trained[name][1], tmp_path / "mine.model")
    harm(path)
    status, out, err = intone(domains / "script.txt", "--model", path)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert re.search(f"mine.model:? {message}", err)


def test_a_model_cannot_name_files_outside_its_snapshot(trained, tmp_path):
    metadata, arrays, _ = load_model(trained["nec"][1])
    save_model(tmp_path / "m", "nec", metadata, arrays | {"snapshot/en/../x": np.zeros(1, "u1")})
    with pytest.raises(IntoneError, match="is damaged"):
        Frontend(model=tmp_path / "m")


def test_every_format_gives_the_same_rows(domains, tmp_path):
    clean = read_examples(domains / "adverts.csv")
    rows = list(zip(clean.texts, clean.labels, strict=True))
    with (tmp_path / "a.tsv").open("w", encoding="utf-16", newline="") as file:
        shouted = [
            (text, label.upper() if i % 9 == 0 else label) for i, (text, label) in enumerate(rows)
        ]
        csv.writer(file, "excel-tab").writerows([["Adverts"], [], ["Text", "LABEL"], *shouted])
    (tmp_path / "a.jsonl").write_text(
        "\n".join(json.dumps({"label": label, "text": text}) for text, label in rows)
    )
    book = openpyxl.Workbook()
    for row in [("text", "label"), *rows, ("not labelled yet", None)]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    for name in ("a.tsv", "a.jsonl", "a.xlsx"):
        assert replace(read_examples(tmp_path / name), name=clean.name) == clean


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("text,label\na,x\nb,X\n", [], "has only one class, 'x'"),
        ("text,label\n", [], "has no rows"),
        ("", [], "is empty"),
        ("text,class\na,x\nb,y\n", [], "no column 'label'; it has 'text', 'class'"),
        ("text,label\na,x\nb,y\n", ["--split", "dev"], "no column 'split'"),
        ("text,label,split\na,x,t\nb,y,t\n", ["--split", "dev"], "no rows of split 'dev'"),
        ("text,label\n" + "".join(f"a,{i}\n" for i in range(99)), [], "99 different labels"),
    ],
)
def test_bad_data_gets_one_line_and_no_file(intone, tmp_path, content, arguments, message):
    (tmp_path / "data.csv").write_text(content)
    status, _, err = intone("train", tmp_path / "data.csv", "-o", tmp_path / "model", *arguments)
    assert (status, err.count("\n"), message in err) == (1, 1, True), err
    assert not (tmp_path / "model").exists()


def test_the_data_is_never_overwritten(intone, domains, tmp_path):
    data = shutil.copy(domains / "adverts.csv", tmp_path)
    assert intone("train", data, "-o", data)[0] == 1
    assert len(read_examples(data).texts) == 90


@pytest.mark.parametrize("name", NAMES)
def test_rows_may_mix_languages(intone, tmp_path, name):
    (tmp_path / "data.csv").write_text(
        "Satz;Klasse\nDas ist ein wunderbarer Tag;+\nDas ist ein schrecklicher Tag;-\n"
        "Είναι μια υπέροχη μέρα;+\nΕίναι μια απαίσια μέρα;-\n",
        encoding="utf-8",
    )
    columns = "--text-column", "satz", "--label-column", "Klasse"
    intone("train", tmp_path / "data.csv", *columns, "--classifier", name, "-o", tmp_path / "m")
    text = "Es ist ein schrecklicher Abend.\n\nΜια υπέροχη νύχτα."
    assert [each.label for each in Frontend(model=tmp_path / "m").analyze(text).sentences] == [
        "-",
        "+",
    ]
