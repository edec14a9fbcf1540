"""A club evening: its tournament on disk, the matches at this table, and the other tables."""
