"""Random logs of players who press, lay and tap anything, and of a camera that reads anything."""

from contextlib import suppress

from referee.cards import DECK
from referee.moves import ImpossibleMoveError
from referee.tecken.game import Tecken
from referee.tecken.judge import Judge
from tests.referee.dice import rolled

TEAMS = ("red", "blue")
HANDS = ("QC QD QH QS", "KC KD KH JK", "JC JD JH TS AS", "JC QD KH AS", "AC AD ?", "")


def do_anything(table, rng):
    team, number = rng.choice(TEAMS), rng.randint(1, len(table.follower.history.moves) + 1)
    slap = f"{team}_{rng.choice(['left', 'right'])}"
    cards = " ".join([rng.choice(HANDS + ("",) * 4), *rng.sample([*DECK, "?"], rng.choice([0, 1, 1, 2]))])
    deeds = [
        (4, lambda: table.push("table")),
        (8, lambda: table.push(slap, rng.choice([0, 0.001, 0.1, 1.9, 5]), doubtful=rng.random() < 0.1)),
        (8, lambda: table.lay(team, cards, rng.choice([0.1, 1, 5]))),
        (1, lambda: table.enter("guess", team=team, right=rng.random() < 0.5)),
        (1, lambda: table.enter("show", team=team, cards=[])),
        (1, lambda: table.enter("take", team=team, card=rng.choice(DECK))),
        (1, lambda: table.enter(rng.choice(["agree", "award"]), team=rng.choice([team, None]))),
        (1, lambda: table.enter(rng.choice(["waive", "lap"]))),
        (1, lambda: table.enter("drop", number=number)),
        (1, lambda: table.enter("fix", number=number, to={"team": team})),
        (1, lambda: table.enter("add", move={"event": "lap", "t": rng.uniform(0, table.t)})),
    ]
    with suppress(ImpossibleMoveError):
        rng.choices([deed for _, deed in deeds], [weight for weight, _ in deeds])[0]()


def do_as_the_page_says(table):
    scene = table.wait(3).scene
    owed = [team for team, cards in scene.score.owed.items() if cards]
    if race := scene.race or next(iter(scene.left_open), None):
        answer = {"event": "agree"} if race.unheard else {"event": "award", "team": "red", "pile": race.in_doubt[0]}
        table.enter(**answer) if scene.race else table.enter("add", move={**answer, "t": race.answer_t})
    elif owed:
        table.enter("take", team=owed[0], card=scene.unscored[0])
    else:
        table.enter("guess", team="red", right=True)


def careless(watched, rng):
    table = watched(joker=rng.choice(["JK", "TS"]))
    for _ in range(rng.randint(5, 120)):
        do_anything(table, rng)
    return table


@rolled(15)
def test_a_replay_of_the_log_and_the_exported_transcript_give_the_rulings_of_live_play(watched, rng):
    table = careless(watched, rng)
    replay = Tecken(table.start).follower()
    for entry in table.log:
        replay.add(entry)
    assert replay.history.rulings == table.follower.history.rulings
    assert table.exported() == table.stored() == table.standing


@rolled(15)
def test_every_card_is_in_a_pile_or_owed_or_scored_once_and_players_who_do_as_the_page_says_finish(watched, rng):
    table = careless(watched, rng)
    scene = table.scene
    scored = [card for cards in scene.score.cards.values() for card in cards]
    assert len(scored) == len(set(scored))
    assert len(scene.unscored) == scene.piles.total + sum(scene.score.owed.values())
    assert [tuple(haul.total for haul in each.hauls) for each in scene.summary[-1:]] in ([], [table.totals])
    for _ in range(120):
        if not table.scene.result:
            do_as_the_page_says(table)
    assert sum(table.scene.result.totals.values()) == {"JK": 216, "TS": 206}[table.start.joker]


def test_nobody_forfeits_until_both_teams_are_known_to_have_no_set(watched):
    forfeits = []

    @rolled(25)
    def play(rng):
        standing = careless(watched, rng).standing
        for forfeit in (ruling for ruling in standing if ruling.ruling == "forfeit"):
            heard = {each.player for each in standing if each.ruling == "no_set" and each.t in forfeit.evidence}
            assert heard == set(TEAMS)
            forfeits.append(forfeit)

    play()
    assert forfeits


def test_the_judge_changes_nothing_when_it_refuses_a_move(watched):
    refused = set()

    @rolled(15)
    def play(rng):
        table = careless(watched, rng)
        judge = Judge(table.start.model_copy(update={"watched": False}))
        for move in table.follower.history.standing.values():
            before = judge.scene(), judge.now
            try:
                judge.take(move.model_copy(update={"seen": None}))
            except ImpossibleMoveError:
                refused.add(move.event)
                assert (judge.scene(), judge.now) == before

    play()
    assert refused >= {"lap", "show", "take"}
