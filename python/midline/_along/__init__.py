"""Features and other coordinates along a curve."""
