from dashboard.live.cursor import Cursor, announced_since


def test_old_games_are_not_announced_again_after_the_clock_has_gone_back(table, library, store, race):
    store(race, key="20260301-210000-aaaa")
    between = store(race, key="20260301-190500-ffff")
    table.key_of_game = "20260301-190500-cccc"
    never_stored = Cursor("20260301-190000-bbbb", 0)
    assert {each.game for each in announced_since(never_stored, table.view(), library)} == {between.id}
