"""Graphs and matrices in, groupings out."""

from communities.detect import detect
from communities.girvan_newman import girvan_newman

__all__ = ["detect", "girvan_newman"]
