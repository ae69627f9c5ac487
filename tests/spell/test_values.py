"""No value is changed: the words are read back into numbers, by tables that the rules never see."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import intone
from tests.spell.hearing import aliases, heard

# For each language: 0 to 19, the tens, the hundreds, the multipliers, and the decimal mark.
WORDS = {
    "en": (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
        "fifteen sixteen seventeen eighteen nineteen",
        "twenty thirty forty fifty sixty seventy eighty ninety",
        "",
        "hundred thousand million",
        "point",
    ),
    "de": (
        "null ein/eins/eine zwei drei vier funf sechs sieben acht neun zehn elf zwolf dreizehn "
        "vierzehn funfzehn sechzehn siebzehn achtzehn neunzehn",
        "zwanzig dreißig vierzig funfzig sechzig siebzig achtzig neunzig",
        "",
        "hundert tausend million/millionen",
        "komma",
    ),
    "es": (
        "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce "
        "quince dieciseis diecisiete dieciocho diecinueve",
        "veinte/veinti treinta cuarenta cincuenta sesenta setenta ochenta noventa",
        "cien/ciento doscient trescient cuatrocient quinient seiscient setecient ochocient "
        "novecient",
        "- mil millon/millones",
        "coma",
    ),
    "pt": (
        "zero um/uma dois/duas tres quatro cinco seis sete oito nove dez onze doze treze catorze "
        "quinze dezesseis dezessete dezoito dezenove",
        "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa",
        "cem/cento duzent trezent quatrocent quinhent seiscent setecent oitocent novecent",
        "- mil milhao/milhoes",
        "virgula",
    ),
    "el": (
        "μηδεν ενα/μια δυο τρια/τρεις τεσσερα/τεσσερις πεντε εξι επτα οκτω εννεα δεκα εντεκα "
        "δωδεκα δεκατρ δεκατεσσερ δεκαπεντε δεκαεξι δεκαεπτα δεκαοκτω δεκαεννεα",
        "εικοσι τριαντα σαραντα πενηντα εξηντα εβδομηντα ογδοντα ενενηντα",
        "εκατο διακοσι τριακοσι τετρακοσι πεντακοσι εξακοσι επτακοσι οκτακοσι εννιακοσι",
        "- χιλια/χιλιες/χιλιαδες εκατομμυρι",
        "κομμα",
    ),
}
FRONTENDS = {lang: intone.Frontend(lang=lang, spell_out=True) for lang in WORDS}


def read_back(lang, alias):
    """The number that the words say, with a point, and the decimals without leading zeros lost."""
    *rows, point = WORDS[lang]
    scales = range(20), range(20, 100, 10), range(100, 1000, 100), (100, 1000, 10**6)
    values = {
        word: value
        for row, scale in zip(rows, scales, strict=True)
        for words, value in zip(row.split(), scale, strict=False)
        for word in words.split("/")
        if word != "-"
    }
    multipliers = set(re.split("[ /]", rows[3]))
    pattern = "|".join(sorted(values, key=len, reverse=True))

    def whole(words):
        total = current = 0
        for word in re.findall(pattern, words):
            if word not in multipliers:
                current += values[word]
            elif values[word] == 100:
                current = (current or 1) * 100
            else:
                total, current = total + (current or 1) * values[word], 0
        return str(total + current)

    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", alias.lower()))
    before, _, after = bare.partition(f" {point} ")
    if not after:
        return whole(before)
    singly = [whole(word) for word in after.split() if re.search(pattern, word)]
    return (
        f"{whole(before)}.{''.join(singly) if all(len(d) == 1 for d in singly) else whole(after)}"
    )


@pytest.mark.parametrize("lang", WORDS)
@given(
    whole=st.one_of(st.integers(0, 2200), st.integers(0, 10**9 - 1)),
    decimals=st.sampled_from(["", ""]) | st.text("0123456789", min_size=1, max_size=4),
    grouped=st.booleans(),
    form=st.sampled_from(["{} km", "({} cm)", "{} £", "£{}"]),
)
def test_no_value_is_changed(lang, whole, decimals, grouped, form):
    group, point = ",." if lang == "en" else ".,"
    written = f"{whole:,}".replace(",", group * grouped) + (point + decimals) * bool(decimals)
    text = form.format(written)
    [sentence] = FRONTENDS[lang].analyze(text).sentences
    assert sentence.text == text
    if lang == "es" and len(decimals) == 3:  # a thousand in Mexico
        assert not aliases(sentence)
        return
    [(start, end, alias)] = aliases(sentence)
    assert text[start:end] == text.strip("()")
    if "£" in form and len(decimals) == 2 and not re.search("point|oma|omma|gula|κόμμα", alias):
        pounds, pence = (
            re.split("pounds?|Pfund|libras?", alias)
            if whole or lang != "en" or decimals == "00"
            else ("", alias)
        )
        assert (read_back(lang, pounds), read_back(lang, pence)) == (str(whole), str(int(decimals)))
    else:
        number = re.sub(
            r"(?i) (?:kil|quil|χιλι[οό]μ|[cz]ent[ií]m|εκατοστ|pound|pfund|libr|λίρ).*", "", alias
        )
        assert read_back(lang, number) == f"{whole}.{decimals}".rstrip(".")


@given(st.integers(1100, 2099))
def test_an_english_year_keeps_its_value(year):
    words = heard(FRONTENDS["en"], f"In {year}.")[3:-1]
    century, _, rest = words.partition(" ")
    in_pairs = f"{read_back('en', century)}{read_back('en', rest):0>2}"
    assert str(year) == (read_back("en", words) if re.search("hundred|thous", words) else in_pairs)


PIECES = st.sampled_from(
    [
        *"0159 .,:/-$€%ºª°hIVX(",
        "  ",
        "12",
        "1887",
        " km",
        "Mai",
        "May ",
        "Dr. ",
        "th",
        "ο",
        "IT WAS",
    ]
)


@pytest.mark.parametrize("lang", WORDS)
@given(st.lists(PIECES, max_size=12).map("".join))
def test_no_form_is_part_of_a_longer_number(lang, text):
    for sentence in FRONTENDS[lang].analyze(text).sentences:
        for start, end, alias in aliases(sentence):
            assert alias and not re.search(r"\d", alias)
            if re.search(r"\d", sentence.text[start:end]):
                assert not re.search(r"\d[.,:/]?$", sentence.text[:start])
                assert not re.match(r"[.,:/]?\d", sentence.text[end:])
