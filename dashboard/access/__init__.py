"""Who may see the table, and who may change it."""
