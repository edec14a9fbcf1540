"""Speed: two centre piles, with the cards held in the hand and no slapping."""
