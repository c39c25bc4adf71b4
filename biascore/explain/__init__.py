"""Why a model said what it said, and what to write instead."""
