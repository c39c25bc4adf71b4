"""Why a sentence was flagged, and what to do about it."""
