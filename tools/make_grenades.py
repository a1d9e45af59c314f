#!/usr/bin/env python3
"""Builds the meshes of grenades. Needs only Python.

Shapes are in centimetres as (right, up, forward).
"""

from make_models import BLACK, OLIVE, SLEEVE, STEEL, WHITE
from props import BLUE, BRASS, PALE, RIGHT, YELLOW, Prop, save_all

FOLDER = "addons/flank/art/models/gear"


def fuse(mesh: Prop, top: float, radius: float) -> None:
    """The head, lever and ring, for a body of this height and radius."""
    mesh.lathe([(top - 0.3, 1.1), (top + 2, 1.1)], STEEL, sides=6)
    mesh.block((-1.4, 1.6), (top + 1.8, top + 2.4), 1.5, PALE)
    mesh.flat([(-1.2, top + 2.4), (-1.2, top + 2), (-radius, top - 0.8), (-radius - 0.4, top - 0.6)], 1.3, PALE)
    mesh.flat(
        [(-radius, top - 0.8), (-radius - 0.4, top - 0.6), (-radius - 0.5, top * 0.3), (-radius - 0.15, top * 0.3)], 1.3, PALE
    )
    mesh.lathe([(0, 1.4), (0.25, 1.4), (0.25, 1.1), (0, 1.1)], BRASS, RIGHT, (1.2, top + 0.5, 0.6), hollow=True)


def frag(mesh: Prop) -> None:
    mesh.lathe([(0, 1.4), (1.2, 2.8), (3, 3.5), (4.8, 3.5), (6.6, 2.7), (7.7, 1.3)], OLIVE, sides=10)
    mesh.lathe([(6, 3.04), (6.6, 2.8)], YELLOW, sides=10)
    fuse(mesh, 7.7, 3.4)


def flash(mesh: Prop) -> None:
    mesh.lathe([(1, 2.2), (10, 2.2)], PALE)
    for up in (0, 9.6):
        mesh.lathe([(up, 2.7), (up + 1.4, 2.7)], BLACK, sides=6)
    mesh.lathe([(5, 2.28), (6, 2.28)], WHITE)
    for up in (2.3, 4, 7, 8.6):
        mesh.strut((-2.1, up, 0), (2.1, up, 0), 0.55, BLACK)
        mesh.strut((0, up, -2.1), (0, up, 2.1), 0.55, BLACK)
    fuse(mesh, 11, 2.5)


def smoke(mesh: Prop) -> None:
    mesh.lathe([(0, 3), (0.4, 3.2), (11, 3.2), (11.6, 2.8)], SLEEVE, sides=10)
    mesh.lathe([(6.5, 3.27), (9.5, 3.27)], WHITE, sides=10)
    mesh.lathe([(11.6, 2.6), (11.8, 2.6)], PALE, sides=10)
    fuse(mesh, 11.8, 3.2)


def emp_grenade(mesh: Prop) -> None:
    mesh.lathe([(0, 2), (1.6, 3.6), (6.4, 3.6), (8, 2)], BLACK)
    for up in (2, 3.6, 5.2):
        mesh.lathe([(up, 4), (up + 0.8, 4)], (0.25, 0.7, 1))
    for x, f in ((3.6, 0), (-3.6, 0), (0, 3.6), (0, -3.6)):
        mesh.block((f - 0.6, f + 0.6), (1.2, 6.8), 1.2, PALE, x=x)
    mesh.lathe([(8, 1.5), (8.8, 1.5)], PALE)
    mesh.lathe([(8.8, 0.9), (9.4, 0.8)], BLUE)


if __name__ == "__main__":
    save_all(FOLDER, frag, flash, smoke, emp_grenade)
