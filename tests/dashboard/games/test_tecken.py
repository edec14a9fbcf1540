"""Tecken's parts of the pages, for every kind of scene, ruling and move."""

import html
import json
import re
from random import Random

import pytest
from flask import g, render_template, render_template_string

from dashboard.language.words import say
from referee.tecken.rulings import Reason, Ruling
from tests.referee.tecken.conftest import Watched
from tests.referee.tecken.test_careless_tables import do_anything


@pytest.fixture
def in_swedish(client):
    with client.application.test_request_context(headers={"Accept-Language": "sv"}):
        g.may_change = True
        yield


def buttons(page):
    return [json.loads(html.unescape(move)) for move in re.findall(r"<button [^>]*data-move='(.*?)'", page)]


def test_the_page_always_says_what_it_waits_for_and_every_button_that_it_offers_is_taken(in_swedish):
    phases, pressed = set(), set()
    for seed in range(8):
        table, rng = Watched(), Random(seed)
        for _ in range(80):
            do_anything(table, rng)
            shown = {"scene": table.scene, "start": table.start}
            phases.add(table.scene.phase)
            assert re.search(r"tecken-waiting.*\s*<h2>\w", render_template("games/tecken/_scene.html", **shown))
            if rng.random() < 0.2 and (offered := buttons(render_template("games/tecken/_actions.html", **shown))):
                table.enter(**(move := rng.choice(offered)))
                pressed.add(move["event"])
    assert phases >= {"lap", "play", "race", "sets", "cards"}
    assert pressed >= {"lap", "guess", "show", "agree", "waive", "add", "take"}


@pytest.mark.parametrize(("choice", "owed"), [(0, (1, 1)), (1, (1, 1)), (2, (0, 0))])
def test_a_forfeit_is_put_right_in_its_evidence(in_swedish, choice, owed):
    table = Watched().race("red_left", "blue_right").enter("agree")
    exhibit = '{% import "games/tecken/_moves.html" as own with context %}{{ own.exhibit(ruling, (), start) }}'
    table.enter(**buttons(render_template_string(exhibit, ruling=table.standing[-1], start=table.start))[choice])
    assert (tuple(table.scene.score.owed.values()), table.said("forfeit"), table.scene.race) == (owed, [], None)


def test_every_move_is_described_and_a_name_stays_text(in_swedish):
    table = Watched(teams=("<b>%(x)s", "blue")).race("red_left").lay("red", "QC ? QH").wait(5)
    table.enter("award", pile="left").enter("waive").race("blue_left").enter("agree").lay("red", "2C")
    table.enter("guess", team="blue", right=False)
    listing = '{% import "games/tecken/_moves.html" as own %}'
    listing += "{% for move in moves %}{{ own.described(move, start) }}|{% endfor %}"
    said = render_template_string(listing, moves=table.follower.history.moves, start=table.start)
    lines = [html.unescape(" ".join(re.sub("<.*?>", "", line).split())) for line in said.split("|")]
    assert lines[:6] + lines[-4:-1] == [
        "Första varvet är klart",
        "<b>%(x)s slog på vänstra högen",
        "Duellens 2 s har gått",
        "<b>%(x)s visade D♣ D♥ ?",
        "Vänstra högen: gavs inte till något lag",
        "Slagen var ett misstag",
        "Inget fyrtal återstod att visa",
        "<b>%(x)s tog 2♣",
        "Blå gissade fel",
    ]


def test_every_ruling_has_swedish_and_so_have_teams_without_names(in_swedish):
    race = Ruling(1, Reason.FASTER, "red", "left", margin_ms=12.5, takes={"red": 1})
    assert say(race.text) == "Röd slog först på vänstra högen, med 12,5 ms marginal; Röd tar 1 kort"
    for ruling in (Ruling(1, reason, "Bo") for reason in Reason):
        assert say(ruling.text) != ruling.text
        assert say(ruling.title) != ruling.title
