"""Bridge: the auction, the play and the score, live or from records in PBN. No I/O, clock or thread."""
