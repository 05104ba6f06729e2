"""Weighted partonomy-taxonomy tree similarity (Yang, Ball, Bhavsar and Boley, 2005)."""

from indexing.formats.trees import Tree, parse_tree, read_tree, read_trees
from relatedness.tasks.trees.labels import LABEL_MATCHERS, exact, word_permutation
from relatedness.tasks.trees.similarity import (
    ARC_FUNCTIONS,
    Comparison,
    Offer,
    Step,
    TreeSimilarity,
    treeplicity,
)
from relatedness.tasks.trees.taxonomy import Taxonomy

__all__ = [
    "ARC_FUNCTIONS",
    "LABEL_MATCHERS",
    "Comparison",
    "Offer",
    "Step",
    "Taxonomy",
    "Tree",
    "TreeSimilarity",
    "exact",
    "parse_tree",
    "read_tree",
    "read_trees",
    "treeplicity",
    "word_permutation",
]
