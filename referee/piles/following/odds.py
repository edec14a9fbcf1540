"""All that the search believes about players and cameras. A wrong ruling is mended here, not with a new branch.

A weight says how likely something is beside the plainest thing that a hand does at a pile: lay one given card that
fits, from its own row. A curve gives a weight for each number of seconds, or each chance, and is level beyond its ends.
"""

from itertools import pairwise

Curve = dict[float, float]


def at(curve: Curve, seconds: float) -> float:
    for (early, before), (late, after) in pairwise(curve.items()):
        if seconds < late:
            return before + (after - before) * max(seconds - early, 0) / (late - early)
    return curve[max(curve)]


# What players do

IDLE = 0.2  # A hand comes to a pile and changes nothing.
WRONG_CARD = 0.012
BEATEN_CARD = 0.3  # It fitted until the other player's card got there, a moment earlier.
BEATEN_FOR: Curve = {
    -0.05: 1,
    0.05: 0.3,
    0.3: 0.1,
    0.4: 0,
}  # Of that, by the time from one hand leaving to the other coming.
TAKES_BACK_A_MISFIT = 1.0
TAKES_BACK_A_GOOD_CARD = 0.002
TAKES_THE_OTHERS_CARD = 0.05  # Of either.
PLAYS_AGAIN = 0.5  # The card just taken back, without putting it down.
RESTACKED = 0.1  # Two stacks of a rank are joined on the way to the pile.
TIME_TO_STACK: Curve = {0.25: 0.01, 0.4: 1}  # Of that, by how long the stacks have been out of sight.
REORDERED = 0.01  # A stack lands with another of its cards on top.
PLAY_DURING_A_FLIP = 0.3
THE_OTHERS_CARD = 0.7  # One that the player's hand was seen on, in the other's row.
FALSE_SLAP = 0.02

FLIP_AFTER: Curve = {0.7: 0.0003, 1.2: 0.02, 2.0: 0.6, 3.0: 2}  # By the time since the last card landed.
FLIP_TOO_SOON = 0.05  # A row held a card that fitted.
FLIP_WHILE_REFILLING: Curve = {0.6: 0.1, 1.0: 1}  # By the time since a row last changed.
FLIP_BY_THE_OTHER = 0.02
HALF_FLIP_LATE: Curve = {0: 1, 0.3: 0.4, 0.9: 0.08, 1.5: 0.02}  # By the time that the other half has been awaited.
SECOND_HALF = 6  # A hand that comes just then is no surprise, as it would be if it came to play.
LONE_FLIP = 0.015

PICK_UP_UNCALLED_FOR = 0.02
PICK_UP_WAIVED = 0.05
PICK_UP_UNSEEN: Curve = {0.3: 0.001, 1.0: 0.01, 1.6: 0.5}  # By the time that the pile was hidden.
LEAVES_THE_BOTTOM_CARD = 0.2
LEAVES_ANOTHER_CARD = 0.005

# Where a card that was seen in no row can come from: the weight of each such card.

HELD_OUT_OF_SIGHT = 0.09  # In a game without rows.
NEVER_READ = 0.045  # A place in the row has been out of sight since it was last free.
DRAWN_UNSEEN = 0.01  # A free place was hidden for long enough.
FROM_NOWHERE = 0.0004
READ_ON_THE_PILE = 0.003  # At the least, for the card that now shows there.
FLIPPED = 0.025
SEEN_ELSEWHERE = 0.01  # Of that, if it is thought to lie on a pile or in a row.

# Rows

KEPT_IN_HAND: Curve = {0: 0.5, 0.4: 0.2, 1.0: 0.07, 2.0: 0.03, 4.0: 0.015}  # A card left its row and is on no pile.
BACK_IN_A_ROW = 0.001  # A card that lies on a pile shows in a row.
LEFT_ITS_ROW: Curve = {0.05: 0.01, 0.13: 1}  # By how long before it lands.
PASSING_OVER_S = 0.11  # An arm hides a place so long just by crossing it.
DRAW_AND_PLAY_S = 0.2  # The least time from a free place being hidden to a card from it showing on a pile.
TO_A_PILE_S = 0.33
UNREAD_AFTER_S = 0.75
ROW_STANDS_S = 1.0
ONE_RAID_S = 1.0
RAIDS_BELIEVED, RAIDS_REMEMBERED_S = 2, 40.0
ARMS_PROVEN_BY = 3  # Plays in a row. After arm and row have disagreed, an arm makes no foul until they agree so often.
RAID_S = 0.25  # A card can show once more between the fingers that take it.
FULL_BEFORE_S = 0.3  # A row that was full so long before a hand came to a pile did not give it a card.
LOST_AFTER_S = 4.0
SOUGHT_FOR_S = 8.0  # If it may be lying under a hand in its row.
MAY_BE_BACK_S = 0.4  # Until it is known not to, it counts as held for no longer than this.

# Readings

UNLISTED: Curve = {
    0: 0,
    0.01: 0.0005,
    0.05: 0.006,
    0.1: 0.02,
    0.3: 0.2,
    1: 1,
}  # A card that was not listed, by the chance left for those.
MISREAD = 0.0003  # However sure the reader is.
MISREAD_IN_A_ROW = 0.002
MISREAD_IN_FLIGHT: Curve = {0.65: 0.9, 0.85: 0.5, 0.95: 0.2}  # By how sure the reader is.
CLEAR_IN_FLIGHT = 0.7
ONLY_THE_SUIT = 0.5  # Of misreadings.
BELIEVED_IN_A_ROW = 0.5  # A less confident reading does not replace the card that lay there.
CLEAR_IN_A_ROW = 0.9  # A less confident one was a misreading, if another card turns up in its place.
SHOWS_THE_LAST_CARD: Curve = {0.7: 0.03, 0.95: 0.002}  # And not the one just laid on it, by the confidence.
SHOWS_A_BURIED_CARD = 0.003  # One of the last few on this pile.
SHOWS_A_DEEPER_CARD = 0.0001
MISREAD_AGAIN = 0.3
SHOWS_A_BURIED_CARD_IN_A_PICK_UP = 0.05
SEEMS_EMPTY = 0.002
SEEMS_EMPTY_AT_FIRST = 0.2  # To a camera that has only just begun to watch again.
SETTLING_S = 0.1
ONLY_HELD = 80  # A card in an idle hand seems to have been let go. It includes `FOLLOWED`.
HELD_YET_CLEAR: Curve = {0.86: 1, 0.9: 0.25, 0.96: 0.04}  # By the confidence, which fingers on the card lower.
STILL_HELD: Curve = {0.4: 1, 0.8: 0.2, 1.3: 0.01}  # By how long it has seemed to lie there.
SEEMS_A_CARD = 0.01
COVERED_AT_ONCE = 0.4  # The same, if the next hand came before the first had left.
COVERED_UNSEEN = 0.08  # A card is laid, and covered or taken away before it is read.

# Hands. The rows are for a hand that came with a card, without one, unseen, and with a card that was read.
# The columns are for its leaving with one, without, and unseen.

HANDS = {
    "lays": ((0.002, 0.6, 0.1), (0.005, 0.05, 0.02), (0.025, 0.13, 0.07), (0.002, 0.6, 0.08)),
    "takes": ((0.04, 0.03, 0.02), (0.35, 0.06, 0.04), (0.3, 0.1, 0.08), (0.01, 0.03, 0.02)),
    "idles": ((0.38, 0.012, 0.22), (0.03, 0.04, 0.05), (0.1, 0.06, 0.22), (0.15, 0.015, 0.15)),
}
HANDS_TRUSTED_FOR = 4  # A player's own plays count for as much as the first of those tables once there are so many.
HANDS_AT_LEAST = 0.5  # Of that table. The plays that are learnt from are those that were seen best.
CARRIED_OFF = 0.03  # That it laid its card, if that was read again as it left.
HANDS_REMEMBERED = 0.95  # What is left of each play's count after the next.
BRIEF_VISIT: Curve = {0.03: 0.01, 0.1: 1}  # That a hand laid a card, by how long it stayed.
OUT_OF_TURN: Curve = {0: 1, 0.08: 0.2, 0.2: 0.02, 0.5: 0.002}  # The later hand laid first, by the time between them.
FOLLOWED = 10  # The card that the pile shows was followed there in this very hand.
UNCOVERED = 4.0  # It only seems so, and the hand took away the card that lay on it.
SAME_VISIT = 0.1  # It lays a card, though it overlaps a visit of the same player's that was reported before.
LOST_FROM_SIGHT = 0.15  # At the least, that it laid a card which was read in it, if another hand came at once.
FLAGS_WRONG = 0.03  # At the least, that it laid the card which now shows, whatever it seemed to hold.
MISSED_IN_A_COLLISION = 25  # Two hands at one pile are often taken for one.
WRONG_SEAT = 0.012
KEEPS_A_ROW_CARD = 0.4  # That the card in an idle hand is one given card that has just left its row.
SECOND_HAND = 10  # Lays a second card. This and the next two are before `COVERED_UNSEEN`.
HANDS_NOT_COUNTED = 1.0
SECOND_CARD: Curve = {0.3: 0.003, 0.45: 0.05}  # By how long what seemed to be one hand stayed.
TWO_FROM_THE_ROW: Curve = {0.1: 0.1, 0.3: 1.5}  # The same, for two cards that were both in the row.
LAST_HAND_MISSED = 0.02  # That which laid the card on top.
HAND_MISSED: Curve = {0: 0.002, 0.3: 0.015, 1.0: 0.03}  # By the time that the pile was hidden with no hand noticed.
ONE_VISIT_S = 0.5  # A longer one may have hidden another.
NO_HAND_NOTICED: Curve = {0: 0.01, 0.1: 0.05}  # By the time that the pile was hidden.
UNWATCHED = 0.1  # Something was done while the table was not being watched.
AND_ANOTHER: Curve = {0.1: 0.04, 0.3: 1, 0.6: 1.3}  # Where none was noticed, a second or third went unnoticed too.
REPORTED_LATE: Curve = {0: 20, 0.3: 20, 0.6: 1}  # A hand may still be reported, by the time since the pile was seen.
FROM_THE_SIDE = {"flip": {True: 0.8, False: 0.2}, "play": {True: 0.1, False: 0.9}}
PICK_UP_MUDDLE = 0.2  # While piles are picked up, hands are seen to hold anything.

# Ruling

AGREED: Curve = {0: 0.97, 1.2: 0.96, 2.2: 0.85}  # The share of the weight that settles a look, by its age.
PATIENCE_S = 2.2
COVERED_S = 0.7  # Each card that has since been laid on a pile counts as waiting so long.
PATIENCE_WITH_A_FOUL_S = 3.0
FOUL_AT_ONCE = 0.97
FOUL = 0.95
FOLLOWED_FOUL = 0.85  # For who played a card that was followed from their side, and that the rows do not explain.
PLAIN = 0.86  # No card with a finger on it is read so surely.
PLAIN_CARDS = 5  # Both cards of a foul must be among the last so many on their pile that were.
NO_FOUL = 0.55  # For `legal` or `sent_back`. Below it, the play is `unsure`.
HIDDEN_FOUL = 0.05  # The most weight that may then be on a foul.
NO_FOUL_AT_ONCE = 0.015
HEARSAY = 0.95  # For a card that was not seen on the pile, from a hand that was not seen there either.
PLAYER_KNOWN = 0.6
UNSEEN_HAND_WAITS_S = 1.3  # For the pile to be seen, before it is explained without.
COUNT_OUT_BY = 3  # Without rows, a player with so few cards by the count may really have none.
PLAY_HAS_STOPPED_S = 2.0

LOST_AT = 3.5  # On a tally that goes up by one for each card that makes no sense. At nought, the game is found again.
REASSURED = 1.0  # What a card that does make sense takes off it.

# The search

BEAM = 32
FAINTEST = 3e-06  # Beside the likeliest state.
