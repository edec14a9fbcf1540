"""The pages. They show and ask, and never judge."""
