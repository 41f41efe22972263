"""`python -m midline` is the `midline` command."""

from midline.cli import main

main()
