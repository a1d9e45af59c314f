#!/usr/bin/env python3
"""Builds the meshes of weapon attachments. Needs only Python.

Shapes are in centimetres as (right, up, forward).
"""

from make_models import BLACK, DARK, ORANGE, STEEL, TAN
from props import FORWARD, Prop, save_all

FOLDER = "addons/flank/art/models/attachments"


def scope(mesh: Prop) -> None:
    mesh.box((-3.5, 3.5), (0, 1), 2.8, BLACK)
    for f in (-2.6, 1.4):
        mesh.block((f, f + 1.2), (1, 1.95), 1.6, DARK)
    mesh.lathe(
        [(-5, 2.5), (-3, 2.5), (-2.4, 2.2), (2.4, 2.2), (4, 2.8), (5.5, 2.8), (5.5, 2.55), (2.4, 2), (-2.4, 2), (-5, 2.25)],
        DARK,
        FORWARD,
        (0, 4, 0),
        sides=14,
        hollow=True,
    )
    mesh.lathe([(-4, 2.58), (-3.5, 2.58), (-3.5, 2.4), (-4, 2.4)], ORANGE, FORWARD, (0, 4, 0), sides=14, hollow=True)
    mesh.strut((0, 6.1, 0), (0, 7.2, 0), 0.9, STEEL, sides=8)
    mesh.strut((2.1, 4, 0), (3.2, 4, 0), 0.9, STEEL, sides=8)


def suppressor(mesh: Prop) -> None:
    mesh.spindle([(0, 1.3), (2, 1.3)], STEEL, sides=10)
    mesh.spindle([(1.6, 1.5), (2.4, 2), (16.2, 2), (17, 1.6)], DARK, sides=10)
    for f in (3.5, 5):
        mesh.spindle([(f, 2.1), (f + 0.7, 2.1)], BLACK, sides=10)
    mesh.spindle([(17, 0.6), (17.05, 0.6)], (0.03, 0.03, 0.03))


def laser(mesh: Prop) -> None:
    mesh.block((-2, 2), (0, 0.7), 2.6, BLACK)
    mesh.box((-3.5, 3.5), (0.6, 3), 3.4, TAN, bevel=0.5)
    mesh.spindle([(3.5, 0.85), (4.6, 0.85)], BLACK, up=1.8, x=0.6)
    mesh.spindle([(4.6, 0.55), (4.7, 0.5)], (1, 0.1, 0.05), up=1.8, x=0.6)
    mesh.strut((0, 3, -1.4), (0, 3.4, -1.4), 0.7, ORANGE)


def extended_magazine(mesh: Prop) -> None:
    mesh.slab([(-3.2, 0), (3.2, 0), (4, -9), (-2.5, -10)], 2.9, DARK)
    mesh.slab([(-2.5, -9.6), (4, -8.6), (6.2, -16), (0, -18)], 2.9, DARK)
    mesh.slab([(0, -17.6), (6.2, -15.6), (9.6, -23), (3.8, -26)], 3.4, TAN)
    mesh.slab([(3.3, -25.5), (9.7, -22.3), (10.3, -23.4), (3.9, -26.7)], 3.8, ORANGE)


def vertical_grip(mesh: Prop) -> None:
    mesh.box((-2.6, 2.6), (-1.2, 0), 3, DARK)
    mesh.lathe([(-10.4, 1.6), (-9.8, 1.95), (-9, 1.6), (-7.4, 1.8), (-6.6, 1.55), (-5, 1.8), (-4.2, 1.5), (-1.2, 1.7)], BLACK)
    mesh.strut((-1.9, -0.6, 0), (1.9, -0.6, 0), 0.45, ORANGE)


def heavy_stock(mesh: Prop) -> None:
    mesh.spindle([(-8, 1.9), (0, 1.9)], BLACK)
    mesh.slab([(-4, 2.2), (-23, 2.2), (-23, -11), (-18, -11), (-4, -3)], 4.8, DARK, bevel=0.9)
    mesh.box((-20, -8), (2, 4), 4.2, TAN, bevel=0.7)
    mesh.box((-25.5, -23), (-11.6, 2.8), 5.2, BLACK, bevel=0.8)
    mesh.block((-20, -13), (-4.4, -1.6), 5, STEEL)
    mesh.strut((-2.7, 0, -10), (2.7, 0, -10), 0.9, ORANGE)


if __name__ == "__main__":
    save_all(FOLDER, scope, suppressor, laser, extended_magazine, vertical_grip, heavy_stock)
