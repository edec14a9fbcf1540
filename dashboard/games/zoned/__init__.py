"""The pages of any game that is read in fixed zones. Each game adds its own templates."""
