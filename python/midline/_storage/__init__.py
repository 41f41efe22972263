"""Writing files safely, and curve and tree files."""
