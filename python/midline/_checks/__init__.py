"""The checks that refit a curve or lineages."""
