"""Four simulated players of Tecken. They know the rules for themselves, so the truth owes nothing to the judge."""
