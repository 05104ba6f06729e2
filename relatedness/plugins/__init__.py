"""Matchers in the shapes that other libraries expect: one module for each host."""
