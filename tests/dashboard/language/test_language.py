import html
import re
from dataclasses import replace
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from jinja2 import nodes
from playwright.sync_api import expect

from dashboard.app import serving
from dashboard.language.catalogue import path_of, with_files_of_their_own
from dashboard.language.update import marked_messages
from dashboard.language.words import sentence
from dashboard.live.notice import Notice
from hardware.errors import HardwareError
from hardware.video.file import VideoFile
from referee.cards import Card
from referee.phrases import worded
from referee.piles.rulings import Reason, Ruling

SWEDISH = {"Accept-Language": "sv-SE"}


def forms(texts):
    return [texts] if isinstance(texts, str) else list(texts)


def skeleton(text):
    """What a translation must keep: placeholders, tags and commands."""
    return sorted(re.findall(r"%\(\w+\)[-+.\d]*\w|%%?|<[^>]*>|`[^`]*`", text))


@pytest.fixture(scope="module")
def catalogues():
    return marked_messages()


@pytest.mark.parametrize("game", [None, *with_files_of_their_own()])
def test_every_marked_message_has_swedish_with_the_same_placeholders(catalogues, game):
    with path_of("sv", game).open("rb") as file:
        swedish = read_po(file)
    marked, wrong = [message for message in catalogues[game] if message.id], []
    for message in marked:
        found, english = swedish.get(message.id, message.context), forms(message.id)
        theirs = forms(found.string) if found and not found.fuzzy else []
        ends_an_attribute = '"' in "".join(theirs) and '"' not in english[0]
        if not all(theirs) or ends_an_attribute or list(map(skeleton, theirs)) != list(map(skeleton, english)):
            wrong.append(message.id)
    assert wrong == [], "run `python -m dashboard.language.update`, and translate these"
    assert len(swedish) == len(marked), "run `python -m dashboard.language.update`, to drop unused messages"


def test_no_template_has_words_that_are_not_marked(client):
    environment, unmarked = client.application.jinja_env, []
    for name in environment.list_templates():
        tree = environment.parse(Path(environment.loader.get_source(environment, name)[1]).read_text("utf-8"))
        markup = "\0".join(data.data for data in tree.find_all(nodes.TemplateData))
        markup = re.sub(r"<(code|kbd)\b.*?</\1>|&\w+;", "", markup)
        texts = re.findall(r'\b(?:aria-label|title|alt|placeholder)="([^"]*)"', markup)
        texts += re.split(r'<[^>]*>|[\w-]+="[^"]*"|[\w-]+=\'[^\']*\'', markup)
        words = {word for text in texts for word in re.findall("[A-Za-z]{2,}", text)}
        unmarked += [(name, word) for word in words - {"cardref", "ms"}]
    assert unmarked == []


@pytest.mark.parametrize(
    ("accepted", "cookie", "language"),
    [
        ("", "", "en"),
        ("sv-SE,en;q=0.9", "", "sv"),
        ("en;q=0.4,de,SV-fi;q=0.5", "", "sv"),
        ("sv;q=0,de", "", "en"),
        ("sv", "en", "en"),
        ("en-US", "sv", "sv"),
        ("sv", "../de", "sv"),
    ],
)
def test_the_language_follows_the_switch_or_else_the_browser(client, accepted, cookie, language):
    client.set_cookie("cardref_language", cookie)
    response = client.get("/pair", headers={"Accept-Language": accepted})
    assert f'<html lang="{language}"' in response.text
    assert ("Parkoppla" in response.text, "Accept-Language" in response.vary) == (language == "sv", True)


def test_rulings_are_worded_afresh_in_the_players_own_words(client):
    foul = Ruling(1, Reason.WRONG_RANK, "Bo", "Bo", (Card("JH"),), Card("KS"), ("Q", "A"))
    race = Ruling(1, Reason.FASTER, "Åsa", margin_ms=12.5, picks_up={"Bo": 1}, exact=False)
    mixed = Ruling(1, Reason.MIXED_PLAY, "Bo", cards=(Card("JH"), Card("AS")))
    rulings = [foul, race, mixed, *(Ruling(1, Reason.AGREED_FALSE, name) for name in ("Åsa", "Lars", "north"))]
    with client.application.test_request_context(headers=SWEDISH):
        assert [sentence(Ruling.from_json(ruling.as_json())) for ruling in rulings] == [
            "Knekt på kung: ska vara dam eller ess",
            "Åsa slog först, med 12,5 ms marginal (tiden är inte exakt); Bo tar upp 1 kort",
            "Kn♥ och E♠ lades ihop: en bunt får bara ha en valör",
            "Spelarna är överens om att Åsas slag var ett felslag",
            "Spelarna är överens om att Lars slag var ett felslag",
            "Spelarna är överens om att Nords slag var ett felslag",
        ]
        assert foul.as_json()["text"] == "Jack on king: needs a queen or an ace"
        assert all(sentence(replace(foul, reason=reason)) != replace(foul, reason=reason).text for reason in Reason)


def test_a_name_stays_text_even_if_it_is_a_placeholder_a_tag_or_a_message(client, store, script):
    name = "%(x)s {0} <b> 1.5%"
    game = store(script((name, "Foul")).flip(1, "7H", "6C").play(2, "north", "south", "7S").slap(2.4, "north"))
    evidence = client.get(f"/games/{game.id}/evidence?t=2.4&about=race", headers=SWEDISH).json["html"]
    assert f"Bara {html.escape(name)} slog; Foul tar upp 3 kort" in evidence
    assert f"{html.escape(name)}s spelhög" in evidence
    archive = client.get("/games", headers=SWEDISH).text
    assert f"{html.escape(name)} och Foul" in archive
    assert "1 mars 2026 19:00" in archive


def test_faults_and_refusals_reach_the_page_in_swedish(client, table, store, race, tmp_path):
    def refusal(path, **asked):
        return client.post(path, json=asked, headers=SWEDISH).json["error"]

    with pytest.raises(HardwareError) as raised:
        VideoFile(tmp_path / "gone.mp4", name="100%\n.mp4")
    table.rig = replace(table.rig, notices=(Notice("", worded(raised.value)),))
    assert "100% .mp4: filen finns inte; kontrollera namnet." in client.get("/", headers=SWEDISH).text
    assert "Partiet finns inte" in client.get("/games/99", headers=SWEDISH).text
    assert refusal("/pair", name="", code="") == "name: ett namn har 1 till 30 skrivbara tecken"
    assert "inget kort lades vid 9,5 s" in refusal(f"/games/{store(race).id}/corrections", event="drop_play", at=9.5)
    assert [refusal("/pair", name="a", code="") for _ in range(6)][-1] == "För många försök: vänta en minut."


def test_a_swedish_phone_gets_swedish_and_can_switch_before_it_is_paired(
    browser, table, library, access, race, monkeypatch
):
    table.new_game(race.start)
    table.take(*race.moves)
    with serving(table, library, access, 0) as port, browser.new_context(locale="sv-SE") as phone:
        page = phone.new_page()
        page.goto(f"http://127.0.0.1:{port}/")
        expect(page.locator("#rulings")).to_contain_text("Bo slog först, med 12,5 ms marginal")
        monkeypatch.setattr(type(access), "needs_pairing", True)  # As on a network, but without listening on one.
        page.goto(f"http://127.0.0.1:{port}/pair#ABCD-EFGH")
        page.get_by_role("button", name="English").click()
        expect(page.get_by_role("heading", name="Pair this device")).to_be_visible()
        expect(page.locator("[name=code]")).to_have_value("ABCD-EFGH")
        monkeypatch.setattr(type(access), "needs_pairing", False)
        page.goto(f"http://127.0.0.1:{port}/")
        expect(page.locator("#rulings")).to_contain_text("Bo slapped first by 12.5 ms")
        page.get_by_role("button", name="Svenska").click()
        expect(page.locator("html")).to_have_attribute("lang", "sv")
