"""What a player can ask of the club: to have their recordings deleted, not to be recorded, or to be forgotten."""
