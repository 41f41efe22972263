"""One curve: fitting it, the result, and placing rows on it."""
