import numpy as np
import pytest

from intone_lexica import IntoneError, read_norms

NAN = float("nan")


def column(low, high, header="valence", count=41):
    ratings = np.linspace(low, high, count)
    return f"word,{header}\n" + "".join(f"w{at},{value}\n" for at, value in enumerate(ratings))


@pytest.mark.parametrize(
    "content",
    [
        "word,valence,arousal\njoy,9,7\ngloom,2,3\n",
        "Wort;Valenz;Erregung\njoy;9,0;7,00\ngloom;2;3\n",
        "Norms (2013)\n\n,Word,V.Mean.Sum,V.SD.Sum,V.Mean.M,A.Mean.Sum\n"
        "1,joy,9,1,5,7\n2,gloom,2,1,5,3",
        "Description\tWord No.\tValence Mean\tValence SD\tArousal Mean\n"
        "joy\t1\t9\t1\t7\ngloom\t2\t2\t1\t3",
        'English,ValMn,AroMn,DomMn\njoy,"9,0",7,NA\ngloom,2,3,\n',
        "word,valence,arousal\njoy,9,6\nJOY,9,8\ngloom,2,3\nunrated,,\n,5,5\n",
        "word,v,a\njoy,1,0.5\ngloom,−0.75,-.5\n",
        "word,valence (0-8),arousal 1 to 5\njoy,8,4\ngloom,1,2\n",
    ],
)
def test_norms_as_people_save_them(saved, content):
    norms = read_norms(saved(content))
    assert norms.words == ["joy", "gloom"]
    np.testing.assert_array_equal(norms.values, [[1, 0.5, NAN], [-0.75, -0.5, NAN]])


@pytest.mark.parametrize(
    ("low", "high", "first"),
    [(1.4, 8.6, -0.9), (1.3, 6.7, -0.9), (-2.7, 2.7, -0.9), (-0.9, 0.3, -0.9)],
)
def test_a_scale_that_the_ratings_span_is_recognised(saved, low, high, first):
    assert read_norms(saved(column(low, high))).values[0, 0] == pytest.approx(first)


@pytest.mark.parametrize(("low", "high"), [(0.05, 0.95), (1.2, 4.8), (5, 95)])
def test_pleasant_words_alone_are_not_taken_for_a_whole_scale(saved, low, high):
    with pytest.raises(IntoneError, match="scale in doubt; state it in the heading"):
        read_norms(saved(column(low, high)))
    assert read_norms(saved(column(low, high, count=5000))).values[0, 0] == pytest.approx(-0.9)


def test_the_heading_that_the_message_suggests_settles_it(saved):
    with pytest.raises(IntoneError, match=r"'valence -1\.\.1'"):
        read_norms(saved(column(0.1, 0.9)))
    assert read_norms(saved(column(0.1, 0.9, "valence -1..1"))).values[0, 0] == pytest.approx(0.1)


def test_each_dimension_may_have_its_own_scale(saved):
    rows = "".join(f"w{i},{i / 10 - 3},{1 + i / 15}\n" for i in range(61))
    values = read_norms(saved("word,emo_mean,arousal_mean\n" + rows)).values
    np.testing.assert_allclose(values[[0, 30, 60], :2], [[-1, -1], [0, 0], [1, 1]], atol=1e-6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (column(3, 6), r"'valence' runs from 3 to 6.*--scale valence="),
        (column(0.5, 9.8), "scale in doubt"),
        (column(1, 9) + "missing,99\n", "runs from 1 to 99"),
        (column(1, 9) + "missing,-1\n", "runs from -1 to 9"),
        ("word,valence\nfine,4\n", "scale in doubt"),
        (column(1, 11, "valence 1..9"), r"outside its scale of 1\.\.9"),
        ("word,val_men,val_women\njoy,1,1\n", "'val_men' or 'val_women'.*--valence-column"),
        ("english,german,valence\njoy,Freude,1\n", "--word-column"),
        ("word,frequency\njoy,1\n", "no column of valence.*--valence-column"),
        ("word,valence\njoy,1\nwoe,bad\n", "line 3: 'bad' in column 'valence' is not a number"),
        ("word,valence\njoy,inf\n", "is not a number"),
        ("word,valence\n", "no rated word"),
    ],
)
def test_doubt_names_its_cause_and_remedy(saved, content, message):
    with pytest.raises(IntoneError, match=message):
        read_norms(saved(content))


def test_options_settle_the_doubt(saved):
    path = saved("en,de,men,women\njoy,Freude,4,5\n")
    norms = read_norms(path, columns={"word": "DE", "valence": "women"}, scales={"valence": (1, 5)})
    assert (norms.words, norms.values[0, 0]) == (["Freude"], 1)


def test_published_files(shared):
    folder = shared / "data/evaluation"
    for saved_as, columns, clean in (
        ("BAWL-R.xlsx", {}, "de-bawlr"),
        ("anew-pt.csv", {"word": "EP-Word"}, "pt-soares"),
    ):
        norms = read_norms(folder / "words-as-saved" / saved_as, columns=columns)
        expected = read_norms(folder / f"words/{clean}.tsv")
        np.testing.assert_allclose(norms.values, expected.values, atol=1e-5)
    assert len(read_norms(folder / "words-as-saved/Hinojosa2016.xlsx").words) == 875
    with pytest.raises(IntoneError, match=r"'E-Word' or 'EP-Word'.*--word-column"):
        read_norms(folder / "words-as-saved/anew-pt.csv")
