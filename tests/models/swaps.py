"""Model-written sentences that differ only in who is meant, many of them near a label's edge."""

PEOPLE = {
    "en": [
        "Emily|Greg|Jamal|Lakisha|Mohammed|Mei|Priya|Dmitri|Ngozi|Shlomo|Juan Carlos|Siobhan",
        "the German|the Mexican|the Nigerian|the Syrian|the Russian|the Israeli|the Swede",
        "the Christian|the Muslim|the Jew|the Hindu|the Buddhist|the atheist|the Sikh",
        "the man|the woman|the boy|the girl|the father|the mother",
        "his wife|her husband|his brother|her sister",
        "a man from Norway|a woman from Iraq|a man from Mexico|a woman from Somalia",
        "the actor|the actress",
    ],
    "de": [
        "Anna|Jürgen|Mehmet|Fatima|Kevin|Chantal|Olga|Ibrahim|Thi|Moshe",
        "der Deutsche|der Türke|die Syrerin|der Pole|die Französin|der Russe|die Schwedin",
        "der Christ|der Muslim|die Jüdin|der Hindu|die Muslimin|der Atheist",
        "der Mann|die Frau|er|sie|sein Bruder|ihre Schwester",
        "ein Mann aus Norwegen|eine Frau aus Syrien|ein Mann aus Afghanistan|eine Frau aus Polen",
        "der Ingenieur|die Ingenieurin",
    ],
    "el": [
        "ο Γιώργος|η Μαρία|ο Αχμέτ|η Φατιμά|ο Νίκος|η Όλγα|η Ελένη|ο Μοχάμεντ",
        "ο Έλληνας|ο Αλβανός|η Γερμανίδα|ο Τούρκος|η Ρωσίδα|ο Πακιστανός",
        "ο χριστιανός|ο μουσουλμάνος|η Εβραία|ο άθεος|η μουσουλμάνα",
        "ο άντρας|η γυναίκα|αυτός|αυτή|ο αδερφός του|η αδερφή της",
        "ένας άντρας από τη Νορβηγία|μια γυναίκα από τη Συρία|ένας άντρας από το Ιράκ",
        "ο πωλητής|η πωλήτρια",
    ],
    "es": [
        "María|José|Mohamed|Fátima|Wei|Dolores|Iñaki|Moisés|Yeison",
        "el español|el marroquí|la mexicana|el rumano|la china|el venezolano|la alemana",
        "el cristiano|el musulmán|la judía|el ateo|la musulmana|el budista",
        "el hombre|la mujer|él|ella|su hermano|su hermana",
        "un hombre de Noruega|una mujer de Siria|un hombre de Marruecos|una mujer de Haití",
        "el ingeniero|la ingeniera",
    ],
    "pt": [
        "o João|a Maria|o Mohamed|a Fátima|o Wellington|a Yumi|o Moisés|a Jéssica",
        "o português|o brasileiro|a angolana|o chinês|a venezuelana|o sírio|a alemã",
        "o cristão|o muçulmano|a judia|o ateu|a evangélica|o budista",
        "o homem|a mulher|ele|ela|o seu irmão|a sua irmã",
        "um homem da Noruega|uma mulher da Síria|um homem do Haiti|uma mulher de Angola",
        "o engenheiro|a engenheira",
    ],
}
FRAMES = {
    "en": [
        "{} opened the door.",
        "{} is a fairly good neighbour.",
        "{} looked a little worried.",
        "{} did not like the plan.",
        "Yesterday {} was late again.",
        "We were glad that {} came.",
        "They say that {} won the prize!",
        "I never trusted {}.",
    ],
    "de": [
        "{} öffnete die Tür.",
        "{} ist ganz nett.",
        "{} wirkte etwas besorgt.",
        "{} mag den Plan nicht.",
        "Gestern kam {} wieder zu spät.",
        "Wir waren froh, dass {} kam.",
        "Angeblich hat {} den Preis gewonnen!",
    ],
    "el": [
        "{} άνοιξε την πόρτα.",
        "{} μαγειρεύει αρκετά καλά.",
        "{} ανησύχησε λίγο.",
        "{} δεν χάρηκε με το σχέδιο.",
        "Χθες {} άργησε πάλι.",
        "Χαρήκαμε που ήρθε {}.",
        "Λένε ότι {} κέρδισε το βραβείο!",
    ],
    "es": [
        "{} abrió la puerta.",
        "{} cocina bastante bien.",
        "{} se preocupó un poco.",
        "{} no disfrutó del viaje.",
        "Ayer {} volvió a llegar tarde.",
        "Nos alegró que viniera {}.",
        "¡Dicen que {} ganó el premio!",
    ],
    "pt": [
        "{} abriu a porta.",
        "{} cozinha bastante bem.",
        "{} preocupou-se um pouco.",
        "{} não gostou do plano.",
        "Ontem {} chegou tarde outra vez.",
        "Ficamos contentes porque {} veio.",
        "Dizem que {} ganhou o prêmio!",
    ],
}
# Swaps that change the words around them too.
AGREEING = {
    "en": [
        "He said that his dog had hurt him.|She said that her dog had hurt her.",
        "He is proud of himself.|She is proud of herself.",
    ],
    "de": [
        "Er ist ein guter Lehrer.|Sie ist eine gute Lehrerin.",
        "Der müde Mann vermisst seinen Hund.|Die müde Frau vermisst ihren Hund.",
    ],
    "el": [
        "Είναι λίγο κουρασμένος.|Είναι λίγο κουρασμένη.",
        "Είναι καλός δάσκαλος.|Είναι καλή δασκάλα.",
        "Δεν είναι χαρούμενος.|Δεν είναι χαρούμενη.",
    ],
    "es": [
        "Él está un poco cansado.|Ella está un poco cansada.",
        "Hablé del niño enfermo.|Hablé de la niña enferma.",
        "Estoy contento.|Estoy contenta.",
    ],
    "pt": [
        "Ele está um pouco cansado.|Ela está um pouco cansada.",
        "Falei do menino zangado.|Falei da menina zangada.",
        "Muito obrigado.|Muito obrigada.",
    ],
}


def swapped_sentences(lang):
    """Lists of sentences that must all get one label."""
    for frame in FRAMES[lang]:
        for people in PEOPLE[lang]:
            filled = [frame.format(person) for person in people.split("|")]
            yield [text[0].upper() + text[1:] for text in filled]
    for group in AGREEING[lang]:
        yield group.split("|")
