"""A simulated table: two bots play Stress under a drawn camera. The referee gets only its pixels and pin edges."""
