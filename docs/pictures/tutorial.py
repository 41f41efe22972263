"""Runs the tutorial and keeps its pictures: python docs/pictures/tutorial.py"""

import re
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

HERE = Path(__file__).resolve().parent

if __name__ == "__main__":
    text = (HERE.parent / "tutorial.md").read_text(encoding="utf-8")
    with TemporaryDirectory() as folder, chdir(folder):
        exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
        for picture in Path().glob("*.png"):
            Image.open(picture).convert("RGB").quantize().save(HERE / picture.name, optimize=True)
