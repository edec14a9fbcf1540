"""The routes that scripts may use too."""
