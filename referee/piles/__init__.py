"""What games of two centre piles share: their moves, judge and follower. No I/O, clock or thread."""
