"""What can be said only of a story as a whole."""
