"""What is said of a result: its verdict and its findings."""
