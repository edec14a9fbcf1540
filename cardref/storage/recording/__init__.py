"""Each game's video and evidence pictures."""
