"""The values of the defaults that signatures give by name.

The reference is built from the source alone, and most of these are set in the compiled core.
python/tests/test_reference.py checks them against it.
"""

DEFAULTS = {
    "DEFAULTS.closed": None,
    "DEFAULTS.max_iter": 200,
    "DEFAULTS.seed": 0,
    "DEFAULTS.standardize": False,
    "DEFAULTS.tol": 1e-5,
    "DEFAULT_FDR": 0.05,
    "DEFAULT_KEYS[CURVE]": "midline",
    "DEFAULT_KEYS[TREE]": "midline_lineages",
    "DEFAULT_LEVEL": 0.9,
    "DEFAULT_LOSS": "robust",
    "DEFAULT_MISSING": "error",
    "DEFAULT_REPLICATES": 200,
    "_DEFAULTS.maxit": 10,
    "_DEFAULTS.resamples": 100,
    "_DEFAULTS.seed": 0,
    "_DEFAULTS.standardize": False,
    "_DEFAULTS.stretch": 2.0,
    "_DEFAULTS.thresh": 0.001,
}
