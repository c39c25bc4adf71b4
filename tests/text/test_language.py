from concurrent.futures import ThreadPoolExecutor

import pytest

from biascore.text.english import looks_english

ENGLISH = [
    "",
    "12,400 🎉",
    "Pay fell.",
    "Craven officials folded again.",
    "Amélie Duchâteau, Joaquín Ibarrola Meet Günther Voss in Saint-Aubin",
    "Ngozi Adeyo beats Xiu Lan, Pieter van der Molen in Porto Velho",
    "COUNCIL AXES LATE BUS ROUTE",
    "Café owner’s naïve résumé draws ire",
    "Neighbours criticise colourless harbour centre programme",
    "pic.example.com/ckq7xz — Ida Renn (@idarenn) doesn’t agree",
    "lol u r so wrong abt it",
    "The sign read «Добро пожаловать» and stood by the harbour gate.",
]
NOT_ENGLISH = [
    "Le port rouvrira lundi. Les pêcheurs attendent une aide.",
    "Il pleut. Nous restons ici.",
    "LE PORT ROUVRIRA LUNDI POUR LES PÊCHEURS",
    "Der Hafen öffnet am Montag. Die Fischer warten noch auf Hilfe.",
    "El puerto abre el lunes. Los pescadores esperan ayuda.",
    "De haven gaat maandag weer open voor de vissers.",
    "Il porto riapre lunedì. I pescatori aspettano un aiuto.",
    "Hamnen öppnar på måndag. Fiskarna väntar på hjälp.",
    "Порт закрыт.",
    "港口周一重开。",
    "الميناء مغلق",
]


@pytest.mark.parametrize("text", ENGLISH)
def test_english_gets_no_warning(text):
    assert looks_english(text)


@pytest.mark.parametrize("text", NOT_ENGLISH)
def test_other_languages_are_noticed(text):
    assert not looks_english(text)


def test_a_long_article_is_judged_like_a_short_one():
    assert not looks_english(f"{NOT_ENGLISH[0]} " * 3000)


def test_threads_agree():
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(looks_english, (ENGLISH + NOT_ENGLISH) * 5))
    assert answers == ([True] * len(ENGLISH) + [False] * len(NOT_ENGLISH)) * 5
