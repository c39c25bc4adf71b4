"""Loading and running models. `registry` and `reading` import no torch."""
