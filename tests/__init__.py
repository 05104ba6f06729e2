"""A regular package, or the one named `tests` that PolyFuzz installs would hide it."""
