"""Graphs and matrices in, groupings out."""
