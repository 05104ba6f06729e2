"""How related two terms are in a given context."""
