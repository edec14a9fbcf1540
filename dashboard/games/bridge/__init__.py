"""What bridge's pages need besides their templates."""
