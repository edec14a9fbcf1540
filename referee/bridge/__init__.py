"""Bridge: the auction, the play and the score, with no I/O or clock, and records of them in PBN."""
