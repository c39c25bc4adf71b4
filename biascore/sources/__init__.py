"""Who speaks in an article."""
