"""Random damage to a saved file."""

import json
import random

from midline import InputError


def damage_a_value(rng, path):
    odd = [None, True, "1", [], {}, [[]], 0, -1, 1, 3, 1e-320, 1e-200, 1e55, 1e308, -1e308, 10**400]
    parent = fields = json.loads(path.read_text())
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not isinstance(parent[key], list | dict) or rng.random() < 0.2:
            break
        parent = parent[key]
    if rng.random() < 0.2:
        del parent[key]
    else:
        parent[key] = rng.choice(odd)
    return json.dumps(fields)


def damage_bytes(rng, path):
    data = bytearray(path.read_bytes())
    start = rng.randrange(len(data))
    data[start : start + rng.choice([0, 1, 1, 9, 999])] = rng.choices(
        b'0123456789e-.,[]"\x00\xff', k=rng.randrange(4)
    )
    return bytes(data)


def survivors(path, damage, from_json, trials=2000):
    """Each damaged text that opens, and what it holds. The rest must raise `InputError`."""
    rng, opened = random.Random(0), []
    for _ in range(trials):
        text = damage(rng, path)
        try:
            opened.append((text, from_json(text)))
        except InputError:
            continue
    assert 0 < len(opened) < trials / 2
    return opened
