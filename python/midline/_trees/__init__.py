"""Branching lineages: fitting them, the result, and placing rows on them."""
