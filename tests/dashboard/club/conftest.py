from tests.club import club_table  # noqa: F401
