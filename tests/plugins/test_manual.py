"""Each plugin in docs/plugins.md is installed as it stands there, and used."""

import json
import re
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import pytest

from intone import Frontend, IntoneError
from intone.testing import check_classifier

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```python\n# (\w+)\.py\n(.*?)```", MANUAL, re.DOTALL))
ADVERTS = ROOT / "examples/domains/adverts.csv"


def test_the_tutorial_shows_the_example_as_it_is():
    assert (ROOT / "plugins/example/intone_questions.py").read_text() in MANUAL


def test_the_example_builds_installs_and_runs(site, tmp_path):
    pytest.importorskip("hatchling", reason="builds the example's wheel")
    source = shutil.copytree(ROOT / "plugins/example", tmp_path / "source")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True
    )
    shutil.unpack_archive(next(source.glob("dist/*.whl")), site.folder, "zip")
    done = site.run(
        *("--classifier", "questions", "--option", "arousal=0.8", "--to", "jsonl"),
        *("--styles", source / "styles.toml"),
        text="Is it raining? It is.",
    )
    question, statement = map(json.loads, done.stdout.splitlines())
    assert (question["label"], question["arousal"]) == ("question", 0.8)
    assert question["prosody"]["pitch_st"] > 2
    assert (statement["label"], statement["prosody"]["pitch_st"]) == ("neutral", 0)


def test_the_example_keeps_the_contract(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "plugins/example")
    from intone_questions import Questions

    check_classifier(Questions)
    check_classifier(Questions(arousal=-1))


def test_a_scikit_learn_pipeline_trains_saves_and_is_known_by_its_file(site, tmp_path):
    site.install("bayes", BLOCKS["bayes"])
    check_classifier("bayes")
    model = tmp_path / "bayes.model"
    option = "complementnb__alpha=0.5"
    done = site.run("train", ADVERTS, "--classifier", "bayes", "--option", option, "-o", model)
    assert done.returncode == 0, done.stderr
    frontend = Frontend(model=model)
    assert frontend.analyze("Soft skin and silky hair.").sentences[0].label == "cosmetics"
    with pytest.raises(IntoneError, match="'bayes': it is not trained"):
        Frontend(classifier="bayes").ssml("Hello.")
    with pytest.raises(IntoneError, match=r"no option 'alpha' \(valid: .*complementnb__alpha"):
        Frontend(classifier="bayes", options={"alpha": 1})


@pytest.mark.parametrize("classifier", ["maxent", "arnr", "nec"])
def test_a_sixth_language_comes_from_a_plugin_alone(site, classifier):
    text = "Questa è una giornata meravigliosa! Il dott. Rossi è qui. Che cosa terribile!"
    assert "<prosody" not in Frontend(lang="it").ssml(text)
    site.install("italian", BLOCKS["italian"])
    found = Frontend(lang="it", classifier=classifier).analyze(text).sentences
    assert [(each.text, each.label) for each in found] == [
        ("Questa è una giornata meravigliosa!", "positive"),
        ("Il dott. Rossi è qui.", "neutral"),
        ("Che cosa terribile!", "negative"),
    ]
    assert found[0].prosody.pitch_st > 0
    topics = Frontend(lang="it", classifier=classifier, task="domain").analyze(text).sentences
    assert {each.label for each in topics} == {"general"}


def test_a_sixth_language_is_detected(site):
    site.install("italian", BLOCKS["italian"])
    assert 'xml:lang="it"' in Frontend().ssml("Questa è una giornata che non è molto lunga.")


@pytest.mark.parametrize("classifier", ["maxent", "arnr", "nec"])
def test_a_sixth_language_can_be_trained(site, tmp_path, classifier):
    from intone.settings import Settings
    from intone.training.fitting import Examples, train

    site.install("italian", BLOCKS["italian"])
    texts = ["Una casa meravigliosa", "Vita meravigliosa", "Una notte terribile", "Fine terribile"]
    examples = Examples("rows", texts, ["sì", "sì", "no", "no"])
    train(examples, Settings(lang="it", classifier=classifier), tmp_path / "model")
    found = Frontend(lang="it", model=tmp_path / "model").analyze("Terribile. Meravigliosa.")
    assert [each.label for each in found.sentences] == ["no", "sì"]


def test_an_extra_stage_runs_only_when_it_is_named(site):
    site.install("asides", BLOCKS["asides"])
    text = "The door is there. (It is a door.)"
    assert 'volume="-4' in Frontend(stages=["asides"]).ssml(text)
    assert 'volume="-4' not in Frontend().ssml(text)


STAGES = """
    import intone

    class Rewrite:
        def process(self, sentences):
            for sentence in sentences:
                sentence.text = "What a wonderful, lovely day!"

    class Relabel:
        def process(self, sentences):
            for sentence in sentences:
                sentence.label, sentence.confidence = "slow", 1.0

    class Fail:
        def process(self, sentences):
            raise KeyError("oops")

    @intone.hookimpl
    def register_stages(register):
        for stage in (Rewrite, Relabel, Fail):
            register(stage.__name__.lower(), stage)
"""


def test_configuration_places_stages(site):
    site.install("stages", STAGES)

    def run(*stages):
        frontend = Frontend(stages=stages, styles={"slow": {"rate": 0.8}})
        (sentence,) = frontend.analyze("The train leaves at nine.").sentences
        return sentence.label, sentence.prosody.rate

    assert run("rewrite", "classify", "prosody") == ("positive", 1)
    assert run("rewrite") == ("neutral", 1)
    assert run("relabel", "prosody") == ("slow", 0.8)
    assert run("relabel") == ("slow", 1)
    with pytest.raises(IntoneError, match="stage 'fail' failed: KeyError"):
        run("fail")


def test_a_reader(site):
    site.install("bars", BLOCKS["bars"])
    found = Frontend(from_="bars").analyze("eggs|brown bread").sentences
    assert [(each.text, each.start) for each in found] == [("eggs", 0), ("brown bread", 5)]


def test_a_writer(site):
    site.install("cue_sheet", BLOCKS["cue_sheet"])
    done = site.run("--to", "cue-sheet", text="I am so happy today! The bus leaves at nine.")
    assert done.stdout == "(joy) I am so happy today!\n(neutral) The bus leaves at nine.\n"


def test_a_dialect(site):
    site.install("kiosk", BLOCKS["kiosk"])
    ssml = Frontend(dialect="kiosk").ssml("I am so sad and lonely.")
    assert re.search(r'<s><prosody rate="[89]\d%">I am', ssml)
    assert "<p>" not in ssml


def test_an_engine(site, tmp_path):
    site.install("beeps", BLOCKS["beeps"])
    done = site.run("speak", "--engine", "beeps", "-o", tmp_path / "out.wav", text="It is a door.")
    assert done.returncode == 0, done.stderr
    with wave.open(str(tmp_path / "out.wav")) as sound:
        assert sound.getframerate() == 16_000
        assert sound.getnframes() >= 8_000
