"""Cards, moves and rulings; the game log, its archive and transcripts."""
