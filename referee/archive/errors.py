"""What can go wrong with the archive."""


class ArchiveError(Exception):
    """The message names the file and the cause."""


class NoSuchGameError(ArchiveError):
    pass


class DamagedArchiveError(ArchiveError):
    pass


class NewerArchiveError(ArchiveError):
    pass
