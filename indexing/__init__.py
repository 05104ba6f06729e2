"""Corpus in, store out."""
