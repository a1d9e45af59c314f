#!/usr/bin/env python3
"""Paints addons/flank/art/textures: grey tiles and sprites that materials tint. Needs only Python."""

import math
import random
import struct
import zlib
from pathlib import Path

OUT = Path(__file__).resolve().parent.parent / "addons/flank/art/textures"
rng = random.Random(1)
LATTICE = [[rng.uniform(-1, 1) for _ in range(128)] for _ in range(128)]


def clamp(value):
    return max(0.0, min(1.0, value))


def noise(u, v, across, down=None):
    """Value noise in -1..1 that tiles over the unit square."""
    down = down or across
    (fx, x), (fy, y) = math.modf(u % 1 * across), math.modf(v % 1 * down)
    fx, fy = fx * fx * (3 - 2 * fx), fy * fy * (3 - 2 * fy)

    def row(j):
        cells = LATTICE[j % down]
        return cells[int(x) % across] * (1 - fx) + cells[(int(x) + 1) % across] * fx

    return row(int(y)) * (1 - fy) + row(int(y) + 1) * fy


def clouds(u, v):
    return sum(noise(u, v, 4 << n) * 0.58**n for n in range(5)) / 2


def to_line(t, count):
    """Distance to the nearest of `count` evenly spaced lines."""
    return abs((t * count + 0.5) % 1 - 0.5) / count


def concrete(u, v):
    seam = min(to_line(u, 1), to_line(v, 1)) < 0.004
    tie = math.hypot(to_line(u + 0.25, 2), to_line(v + 0.25, 2)) < 0.008
    return 0.88 + 0.06 * clouds(u, v) + 0.025 * noise(u, v, 128) - 0.25 * seam - 0.18 * tie


def planks(u, v):
    board = int(v * 6)
    grain = noise(u + board * 0.37, v, 3, 96)
    return 0.82 + 0.08 * LATTICE[board][0] + 0.08 * grain - 0.4 * (to_line(v, 6) < 0.005)


def tread(u, v):
    x, y = u * 12 % 1 - 0.5, v * 12 % 1 - 0.5
    x *= 1 if (int(u * 12) + int(v * 12)) % 2 else -1
    rib = clamp(3 - 3 * math.hypot((x + y) / 0.6, (x - y) / 0.17))
    return 0.76 + 0.06 * clouds(u, v) + 0.2 * rib


def corrugated(u, v):
    wave = max(-0.6, min(0.6, math.sin(u * math.tau * 8)))
    return 0.82 + 0.13 * wave + 0.05 * noise(u, v, 24, 3) + 0.04 * clouds(u, v)


def gravel(u, v):
    return 0.8 + 0.06 * clouds(u, v) + 0.1 * noise(u, v, 64) + 0.09 * noise(v, u, 128)


def plaster(u, v):
    return 0.92 + 0.04 * clouds(u, v) + 0.03 * noise(u, v, 128)


def stripes(u, v):
    return (0.95 if (u + v) * 2 % 1 < 0.5 else 0.16) + 0.04 * clouds(u, v)


def flash(radius, angle):
    reach = 0.35 + 0.62 * abs(math.cos(angle * 2.5)) ** 5 + 0.1 * noise(angle / math.tau, 0, 23)
    return 1.0, clamp(1.5 * (1 - radius / reach)) ** 1.4


def hole(radius, angle):
    edge = 0.8 + 0.18 * noise(angle / math.tau, 0, 13)
    rim = clamp((radius - 0.3) * 7)
    return 0.04 + 0.3 * rim, clamp((edge - radius) * 2.2)


def puff(radius, angle):
    return 1.0, clamp(1 - radius / (0.9 + 0.1 * noise(angle / math.tau, 0, 7))) ** 1.3


def write(name, size, colour_type, pixel):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = bytearray()
    for y in range(size):
        rows.append(0)
        for x in range(size):
            # Dropping two bits a channel halves the file and does not show.
            rows.extend(int(clamp(c) * 255) & 0xFC for c in pixel((x + 0.5) / size, (y + 0.5) / size))
    header = struct.pack(">IIBBBBB", size, size, 8, colour_type, 0, 0, 0)
    body = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    (OUT / f"{name}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)


def main():
    OUT.mkdir(parents=True, exist_ok=True)
    for tile in (concrete, planks, tread, corrugated, gravel, plaster, stripes):
        write(tile.__name__, 256, 0, lambda u, v: [tile(u, v)])
    write("clouds", 256, 0, lambda u, v: [0.5 + 0.6 * clouds(u, v)])
    for sprite in (flash, hole, puff):
        write(
            sprite.__name__,
            64,
            4,
            lambda u, v: sprite(2 * math.hypot(u - 0.5, v - 0.5), math.atan2(v - 0.5, u - 0.5)),
        )


if __name__ == "__main__":
    main()
