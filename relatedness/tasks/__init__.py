"""Whole jobs built on matchers: merging tags, aligning ontologies and comparing trees."""
