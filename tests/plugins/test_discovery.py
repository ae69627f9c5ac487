import pytest

from intone import Frontend, IntoneError

CONSTANT = """
    import intone

    class Constant:
        def predict(self, sentences):
            return [intone.Prediction("{label}", 1.0) for _ in sentences]

    @intone.hookimpl
    def register_classifiers(register):
        register("{name}", Constant)
"""


def label(**options):
    return Frontend(lang="en", **options).analyze("Hello.").sentences[0].label


def test_the_list_says_where_each_came_from(site):
    site.install("first", CONSTANT.format(name="constant", label="x"))
    listing = site.run("plugins")
    rows = [line.split(maxsplit=2) for line in listing.stdout.splitlines()]
    assert (listing.returncode, listing.stderr) == (0, "")
    assert ["classifier", "constant", "first (first-plugin 2.5)"] in rows
    built_in = {
        name for kind, name, origin in rows if "intone_plugins.classifiers (intone " in origin
    }
    assert built_in == {"arnr", "maxent", "nec", "neural"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classifier": "nope"}, r"unknown classifier 'nope' \(known: arnr, constant, maxent, nec"),
        ({"dialect": "nope"}, r"unknown dialect 'nope' \(known: .*w3c"),
        ({"from_": "nope"}, r"unknown reader 'nope' \(known: .*markdown"),
        ({"stages": ["nope"]}, r"unknown stage 'nope' \(known: "),
    ],
)
def test_an_unknown_name_lists_the_known_ones(site, options, message):
    site.install("first", CONSTANT.format(name="constant", label="x"))
    with pytest.raises(IntoneError, match=message):
        Frontend(**options)


def test_a_failing_import_stops_only_those_who_ask_for_it(site):
    site.install("broken", "import no_such_library")
    cause = "plugin broken (broken-plugin 2.5) failed to load: ModuleNotFoundError"
    others = site.run(text="Hello.")
    assert (others.returncode, "Hello." in others.stdout) == (0, True)
    assert cause in others.stderr
    asked = site.run("--classifier", "broken", text="Hello.")
    assert (asked.returncode, asked.stdout) == (1, "")
    assert cause in asked.stderr.splitlines()[-1]
    assert "Traceback" not in others.stderr + asked.stderr


@pytest.mark.parametrize(
    "source",
    [
        "raise SystemExit(3)",
        "def broken(:",
        "import intone\n@intone.hookimpl\ndef register_clasifiers(register): pass",
        "import intone\n@intone.hookimpl\ndef register_classifiers(wrong): pass",
        "import intone\n@intone.hookimpl\n"
        "def register_classifiers(register): register('maxent', dict); 1 / 0",
    ],
)
def test_any_broken_plugin_is_named_and_leaves_nothing_behind(site, caplog, source):
    site.install("broken", source)
    assert label() == label(classifier="maxent")
    assert "plugin broken (broken-plugin 2.5) failed to load" in caplog.text


def test_two_plugins_with_one_name_are_both_named(site):
    site.install("first", CONSTANT.format(name="twin", label="x"))
    site.install("second", CONSTANT.format(name="twin", label="y"))
    site.install("third", CONSTANT.format(name="single", label="z"))
    both = "first (first-plugin 2.5) and second (second-plugin 2.5)"
    with pytest.raises(IntoneError) as error:
        label(classifier="twin")
    assert both in str(error.value)
    assert label(classifier="single") == "z"
    listing = site.run("plugins")
    assert (listing.returncode, both in listing.stderr) == (1, True)


def test_a_plugin_cannot_quietly_replace_a_built_in(site):
    site.install("first", CONSTANT.format(name="nec", label="x"))
    with pytest.raises(IntoneError, match=r"both first .* and intone_plugins\.classifiers"):
        label(classifier="nec")


def test_a_lazy_factory_that_cannot_be_imported_is_named(site):
    site.install(
        "late",
        """
        import intone, intone.lazy

        @intone.hookimpl
        def register_classifiers(register):
            register("late", intone.lazy.Lazy("no_such_library:Thing"))
        """,
    )
    with pytest.raises(IntoneError, match="classifier 'late' failed to import: ModuleNotFound"):
        label(classifier="late")
