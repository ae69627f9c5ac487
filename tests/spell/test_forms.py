"""Each line is a text, then what is heard of it. A line with no arrow stays as written."""

from pathlib import Path

import pytest

import intone
from intone.spell.rules import load_rules
from tests.spell.hearing import heard

CASES = {
    "en": """
It cost $3.50. → It cost three dollars and fifty cents.
Pay £1.01 or $0.99 → Pay one pound and one penny or ninety-nine cents
A $5 bill and $1.5bn → A five dollar bill and one point five billion dollars
From $5 to $10 million dollars → From five to ten million dollars
It was $1,250 or 20 € → It was one thousand two hundred fifty dollars or twenty euros
In 1887 he left → In eighteen eighty-seven he left
It ran 1914–18 → It ran nineteen fourteen to eighteen
The mid-1990s → The mid-nineteen nineties
On May 3, 1905 → On May third, nineteen oh five
On 3 May 2024 → On the third of May, twenty twenty-four
On Sept. 11 or 2024-03-04 → On September eleventh or March fourth, twenty twenty-four
At 3:05 p.m. → At three oh five P.M..
Come at 10:00 or at 14:30 → Come at ten o'clock or at fourteen thirty
The 21st and the 112th → The twenty-first and the one hundred twelfth
CHAPTER IV. → CHAPTER four.
Henry VIII and Elizabeth I. → Henry the eighth and Elizabeth the first.
After World War I he left → After World War one he left
It is -5 °C at 1 km → It is minus five degrees Celsius at one kilometer
A 10 km run at 3-4 mph → A ten kilometer run at three to four miles per hour
Capt. Flint met Dr. Livesey → Captain Flint met Doctor Livesey
From St. Paul to Baker St. today → From Saint Paul to Baker Street today
IT WAS LATE when he came → It was late when he came
THE FBI SAID no → The FBI said no
I AM HERE → I am here
A 3 m pole for $5m-$10m → A three meter pole for five million to ten million dollars
IT staff and US troops
Gen Z owes -$5
The Book I Read, as I told Henry I would
Malcolm X met Henry V. Jones
On 03/04/2024, in room 1887, were 1887 men
Call 555-1887 for v1.2.1887, COVID-19 or a scale of 1:50
See https://example.org/1887/5km
It is $5/10, $10 000, $2 lakh or 1,25 km
""",
    "en-GB": "It cost £120 → It cost one hundred and twenty pounds",
    "de": """
Er kam am 3. Mai 1887 → Er kam am dritten Mai achtzehnhundertsiebenundachtzig
Es ist der 3. Mai → Es ist der dritte Mai
Vom 3. bis 5. Mai → Vom dritten bis fünften Mai
Stand: 01.02.2024 → Stand: erster Februar zweitausendvierundzwanzig
Es kostet 3,50 € → Es kostet drei Euro fünfzig
Nur 1 Mio. € und 1 km → Nur eine Million Euro und ein Kilometer
Es sind 10 500 km → Es sind zehntausendfünfhundert Kilometer
Um 1:30 Uhr → Um ein Uhr dreißig
In der 2. Liga kam sein 3. Sieg → In der zweiten Liga kam sein dritter Sieg
Unter Ludwig XIV. wuchs es → Unter Ludwig dem vierzehnten wuchs es
Die 1980er Jahre → Die neunzehnhundertachtziger Jahre
Dr. Weber kam z. B. spät → Doktor Weber kam zum Beispiel spät
ES WAR SPÄT am Abend → Es war spät am Abend
Ein 35-mm-Film → Ein fünfunddreißig Millimeter-Film
1995-96 → neunzehnhundertfünfundneunzig bis sechsundneunzig
Im späten 16. Jahrhundert, 6 x 6 cm → Im späten sechzehnten Jahrhundert, sechs mal sechs Zentimeter
Es stand 3:10 vor 1887 Zuschauern
""",
    "es": """
Cuesta 3,50 € o 21 £ → Cuesta tres euros con cincuenta o veintiuna libras
Son $2 millones → Son dos millones de dólares
El 01/05/1887 → El primero de mayo de mil ochocientos ochenta y siete
A la 1:30 → A la una y treinta
El 3º piso, la 2.ª vez → El tercer piso, la segunda vez
Isabel II y Alfonso XIII, siglo XIX → Isabel segunda y Alfonso trece, siglo diecinueve
La II Guerra Mundial → La segunda Guerra Mundial
El Sr. Gil corrió 21 km → El señor Gil corrió veintiún kilómetros
Eran 200 personas → Eran doscientas personas
ERA DE NOCHE y llovía → Era de noche y llovía
-Sr. Gil, son 2.000.000 € → -señor Gil, son dos millones de euros
Mide 1,250 km o 200 problemas
""",
    "es-MX": "Son $1,250.50 → Son mil doscientos cincuenta pesos con cincuenta",
    "pt": """
Custa R$ 3,50 → Custa três reais e cinquenta centavos
São US$ 2 bi e R$ 5 mil → São dois bilhões de dólares e cinco mil reais
Em 1º de maio de 1887 → Em primeiro de maio de mil oitocentos e oitenta e sete
Às 2h30 ou 16h → Às duas horas e trinta ou dezesseis horas
A 2ª vez → A segunda vez
D. Pedro II, no século XIX → dom Pedro segundo, no século dezenove
A Dra. Lima viu 2 pessoas a 2 km → A doutora Lima viu duas pessoas a dois quilômetros
Faz 30º hoje
De 3ª a 6ª, 80 km (50 mi) → De terça a sexta, oitenta quilômetros (cinquenta milhas)
ERA UMA VEZ um rei → Era uma vez um rei
""",
    "pt-PT": "São 16,50 € → São dezasseis euros e cinquenta cêntimos",
    "el": """
Κάνει 3,50 € → Κάνει τρία ευρώ και πενήντα λεπτά
Έργο ύψους 3 εκατ. ευρώ → Έργο ύψους τριών εκατομμυρίων ευρώ
Στις 3 Μαΐου 1821 → Στις τρεις Μαΐου χίλια οκτακόσια είκοσι ένα
Στις 13:30 → Στις δεκατρείς και τριάντα
Του 19ου αιώνα, η 3η φορά → Του δέκατου ένατου αιώνα, η τρίτη φορά
Ο Β΄ Παγκόσμιος → Ο δεύτερος Παγκόσμιος
Ο κ. Νίκου → Ο κύριος Νίκου
3.000 χλμ. σε 4 μέρες → τρεις χιλιάδες χιλιόμετρα σε τέσσερις μέρες
Τον 8ο μήνα του 1995 → Τον όγδοο μήνα του χίλια εννιακόσια ενενήντα πέντε
ΗΤΑΝ ΑΡΓΑ το βράδυ → Ήταν αργά το βράδυ
""",
}
FRONTEND = intone.Frontend(spell_out=True)


@pytest.mark.parametrize(
    ("lang", "case"),
    [(lang, case) for lang, cases in CASES.items() for case in cases.strip().splitlines()],
)
def test_forms(lang, case):
    text, _, expected = case.partition(" → ")
    assert heard(FRONTEND.with_options(lang=lang), text) == (expected or text)


def test_it_is_on_only_where_the_dialect_needs_it():
    def spells(**options):
        return "<sub" in intone.Frontend(lang="en", **options).ssml("It cost $3.")

    assert spells(dialect="espeak") and spells(dialect="polly", spell_out=True)
    assert not spells() and not spells(dialect="espeak", spell_out=False)


def test_the_author_and_the_user_come_first():
    frontend = FRONTEND.with_options(
        lang="en", from_="ssml", pronunciations={"Dr. No": {"sub": "the doctor"}}
    )
    text = '<speak>Dr. No in <say-as interpret-as="digits">1887</say-as> had $2.</speak>'
    assert heard(frontend, text) == "the doctor in 1887 had two dollars."


def test_a_numeral_that_is_a_heading():
    frontend = FRONTEND.with_options(lang="en", from_="html")
    assert heard(frontend, "<h2>I</h2><p>Who?<p>I.<h2>XIV</h2>") == "one Who? I. fourteen"


def test_a_language_without_rules_is_left_alone():
    frontend = FRONTEND.with_options(from_="html")
    assert heard(frontend, '<p lang="fr">En 1887, 3 €') == "En 1887, 3 €"


def test_the_manuals_rules_for_a_new_language_work(tmp_path):
    page = (Path(__file__).parents[2] / "docs/spelling-out.md").read_text("utf-8")
    (tmp_path / "spelling.toml").write_text(page.split("```toml")[1].split("```")[0], "utf-8")
    rules = load_rules(tmp_path / "spelling.toml", "")
    assert list(rules.spell("ERA a 2 km", "sentence")) == [(6, 10, "due chilometri"), (0, 3, "Era")]
