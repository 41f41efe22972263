"""What `midline.tl` and the commands share, so that an AnnData and its .h5ad file fare alike.

`representation` chooses the coordinates. `records` says how a result is laid out, and what a new
one makes stale. `curves`, `trees` and `trends` turn each kind of result into a record and back.
"""

from importlib.util import find_spec

if find_spec("anndata") is None:
    raise ImportError("midline.tl and midline.pl need anndata: pip install 'midline[anndata]'")
