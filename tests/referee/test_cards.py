import pytest

from referee.cards import DECK, JOKER, Card


@pytest.mark.parametrize("typed", ["TH", "Th", "th", "10h", "10H", "10♥", "10♥\ufe0f", "T♡", " 10 ♥ "])
def test_a_card_may_be_typed_in_many_ways(typed):
    assert Card(typed) == "TH"


@pytest.mark.parametrize("typed", ["", "1H", "11H", "7", "7X", "H7", "7HH", "7H\n"])
def test_an_unknown_card_is_refused(typed):
    with pytest.raises(ValueError, match="unknown card"):
        Card(typed)


def test_every_label_names_its_card_again():
    assert [Card(card.label) for card in DECK] == list(DECK)
    assert len(set(DECK)) == 52


def test_the_joker_is_not_a_jack():
    assert (JOKER.rank, JOKER.suit) == ("JK", "")
