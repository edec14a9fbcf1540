"""The pages that follow the table."""
