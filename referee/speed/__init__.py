"""Speed: Stress's two centre piles, with the cards held in the hand and no slapping. It has Stress's judge."""
