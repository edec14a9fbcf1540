"""The rules of Tecken, with no I/O or clock."""
