#!/usr/bin/env python3
"""Builds the meshes of the dog, the turret and the carried shield. Needs only Python.

Shapes are in centimetres as (right, up, forward). A part that moves has its joint at its origin.
"""

import math

from make_models import BLACK, DARK, OLIVE, ORANGE, STEEL, WHITE
from props import BRASS, GLASS, PALE, RED, RIGHT, YELLOW, Prop, save_all

FOLDER = "addons/flank/art/models/enemies"
COAT, SADDLE = (0.72, 0.47, 0.22), (0.24, 0.19, 0.16)


def dog_body(mesh: Prop) -> None:
    mesh.slab([(2, -11), (20, -14), (30, -6), (30, 6), (20, 11), (2, 9)], 21, COAT, bevel=3.5)
    mesh.slab([(-31, -5), (-22, -8), (6, -9), (6, 9), (-24, 8), (-31, 3)], 17, COAT, bevel=3)
    mesh.slab([(-25, 1), (16, -2), (19, 11.6), (0, 10.4), (-25, 8.8)], 21.6, SADDLE, bevel=3.5)
    mesh.strut((0, 1, 23), (0, 13, 36), 8.5, COAT, 8, 6.5)
    mesh.strut((0, 7, 29.5), (0, 9.2, 32), 8.4, RED, 8, 8)


def dog_head(mesh: Prop) -> None:
    mesh.slab([(-5, -5), (10, -5), (12, 3), (7, 7.5), (-4, 7)], 14, COAT, bevel=2.2)
    mesh.slab([(9, -3), (22, -3), (22, 1.5), (9, 3.5)], 7.5, SADDLE, bevel=1)
    mesh.box((21, 23.5), (-0.8, 2.2), 4, BLACK, bevel=0.7)
    for x in (-1, 1):
        mesh.slab([(-4, 5), (3, 6), (-1.5, 15)], 3.6, SADDLE, x=x * 4.6, bevel=0.5)
        mesh.block((9, 11.2), (2.6, 4.4), 2.2, BLACK, x=x * 4.4)
        mesh.strut((x * 2.6, -2.8, 19), (x * 2.6, -5.2, 19), 0.8, WHITE, 4, 0.1)


def dog_jaw(mesh: Prop) -> None:
    mesh.slab([(0, -2.5), (13, -1.8), (13, 0), (0, 0)], 6, COAT, bevel=0.6)
    mesh.block((2, 11), (0, 0.4), 3.6, RED)


def dog_leg(mesh: Prop) -> None:
    mesh.slab([(-6, 5), (6, 5), (2, -19), (-4, -19)], 6.5, COAT, bevel=1.4)
    mesh.slab([(-4, -18), (2, -18), (1.5, -37), (-2.5, -37)], 4.4, COAT, bevel=0.9)
    mesh.slab([(-3, -40), (6, -40), (5, -36.5), (-3, -35)], 5.6, SADDLE, bevel=0.9)


def dog_tail(mesh: Prop) -> None:
    mesh.strut((0, 0, 2), (0, 2, -13), 2.4, SADDLE, 6, 3.2)
    mesh.strut((0, 2, -13), (0, 9, -25), 3.2, SADDLE, 6, 0.8)


def turret_tripod(mesh: Prop) -> None:
    for leg in range(3):
        x, f = math.sin(math.tau * (leg + 0.5) / 3), math.cos(math.tau * (leg + 0.5) / 3)
        mesh.strut((6 * x, 76, 6 * f), (28 * x, 36, 28 * f), 3.4, OLIVE)
        mesh.strut((28 * x, 36, 28 * f), (47 * x, 2, 47 * f), 2.2, PALE)
        mesh.strut((0, 42, 0), (26 * x, 40, 26 * f), 1.3, STEEL)
        mesh.lathe([(0, 7), (2, 7), (4, 3)], BLACK, at=(47 * x, 0, 47 * f))
    mesh.lathe([(38, 3.5), (72, 3.5), (72, 10), (82, 10), (86, 6), (102, 6)], DARK)
    mesh.lathe([(75, 10.3), (79, 10.3)], YELLOW)


def turret_head(mesh: Prop) -> None:
    mesh.slab([(-24, -9), (16, -11), (22, -4), (22, 6), (12, 12), (-24, 10)], 24, OLIVE, bevel=2)
    mesh.lathe([(-15, 7), (15, 7)], DARK, RIGHT)
    mesh.spindle([(22, 5.5), (44, 5.5), (44, 2.4), (60, 2.4), (60, 3.8), (68, 3.8)], DARK)
    for forward in (27, 33, 39):
        mesh.spindle([(forward, 5.8), (forward + 2, 5.8)], BLACK)
    mesh.box((-18, 4), (-14, 4), 12, STEEL, x=-20, bevel=1)
    mesh.block((-12, -2), (4, 6), 14, BRASS, x=-17)
    mesh.box((0, 18), (10, 19), 10, DARK, x=5, bevel=1)
    mesh.block((-20, -14), (-6, 10.3), 24.4, ORANGE)


def tall_shield(mesh: Prop) -> None:
    """Its origin is the middle of its face. It is 1.5 m high."""
    mesh.plate([(-22, -75), (22, -75), (22, 75), (-22, 75)], (-1.5, 1.5), STEEL)
    for side in (-1, 1):
        wing = Prop()
        wing.plate([(22, -75), (36, -68), (36, 66), (22, 75)], (-1.5, 1.5), DARK)
        # The left wing is the right one turned over, since a mirror would turn its faces inward.
        mesh.add(wing, lambda x, y, f: (x * side, y * side, f - (x - 22) * 0.5))
        for up in (-66, -22, 22, 68):
            mesh.spindle([(1.5, 1.6), (2.4, 1.1)], PALE, up, side * 18, 6)
    mesh.block((-2, 2.2), (46, 62), 34, BLACK)
    mesh.block((-2.2, 2.4), (48.5, 59.5), 29, GLASS)
    mesh.block((1.5, 1.8), (4, 16), 44, WHITE)
    mesh.block((1.5, 1.8), (-58, -48), 44, YELLOW)
    for x in (-15, -5, 5, 15):
        mesh.block((1.8, 1.9), (-58, -48), 5, BLACK, x=x)
    for up in (0, 26):
        mesh.block((-9, -1.5), (up, up + 2.5), 3, BLACK, x=-6)
    mesh.strut((-6, 0, -9), (-6, 28.5, -9), 1.8, BLACK)


if __name__ == "__main__":
    save_all(FOLDER, dog_body, dog_head, dog_jaw, dog_leg, dog_tail, turret_tripod, turret_head, tall_shield)
