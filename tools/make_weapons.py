#!/usr/bin/env python3
"""Builds the meshes of six weapons and their magazines. Needs only Python.

Shapes are in centimetres as (right, up, forward).
"""

from collections.abc import Sequence

from make_models import BLACK, DARK, OLIVE, ORANGE, SLEEVE, STEEL, TAN, WOOD
from props import BRASS, FORWARD, GLASS, Colour, Prop, Span, save_all

FOLDER = "addons/flank/art/models"


def plain_grip(mesh: Prop, colour: Colour) -> None:
    """A grip whose guard and trigger have no bevels."""
    mesh.slab([(-2.5, -3), (2.5, -3), (-1.5, -14), (-6.5, -13)], 3.2, colour, bevel=0.7)
    mesh.block((1, 8), (-7.6, -7), 1.2, DARK)
    mesh.block((7.4, 8), (-7, -3), 1.2, DARK)
    mesh.flat([(3.6, -3), (4.6, -3), (4.9, -6.2), (4.3, -6.2)], 0.6, STEEL)


def vents(mesh: Prop, starts: Sequence[float], length: float, width: float, up: Span = (-0.5, 0.6)) -> None:
    for f in starts:
        mesh.block((f, f + length), up, width, BLACK)


def carbine(mesh: Prop) -> None:
    mesh.box((-7, 18), (-4, 2.4), 4.2, BLACK, bevel=0.8)
    mesh.block((9, 16.6), (-6, -3.5), 3.6, BLACK)
    mesh.box((18, 36), (-2.6, 2.4), 4.8, SLEEVE, bevel=1.1)
    vents(mesh, (20, 25, 30), 3.4, 4.95)
    mesh.block((-6, 35), (2.3, 3), 2, DARK)
    mesh.block((1, 7), (0, 0.7), 4.35, ORANGE)
    mesh.spindle([(36, 0.9), (42, 0.9), (42, 1.4), (46, 1.4)], STEEL)
    mesh.spindle([(-20, 1.5), (-7, 1.5)], STEEL)
    mesh.slab([(-14, 2), (-24, 2), (-24, -9), (-22, -9), (-14, -2)], 3.8, SLEEVE, bevel=0.8)
    plain_grip(mesh, SLEEVE)
    mesh.box((1, 11), (3, 4.9), 3.8, DARK, bevel=0.5)
    for x in (-2.1, 2.1):
        mesh.flat([(4, 4), (9, 4), (8.5, 8.6), (6, 8.6)], 0.35, DARK, x=x)
    mesh.block((6, 8.5), (8.6, 8.9), 4.55, DARK)


def carbine_magazine(mesh: Prop) -> None:
    mesh.slab([(9.8, -4), (16, -4), (17.2, -16), (11, -17)], 2.6, TAN)
    mesh.flat([(10.7, -16.6), (17.5, -15.6), (17.6, -16.7), (10.8, -17.7)], 3, ORANGE)


def battle_rifle(mesh: Prop) -> None:
    mesh.slab([(-8, -4), (20, -4), (20, 2.6), (-4, 2.6), (-8, 1)], 4.4, DARK, bevel=0.8)
    mesh.block((8.5, 18.5), (-5.6, -3.5), 3.8, STEEL)
    mesh.slab([(20, -3.2), (48, -2), (48, 2.4), (20, 2.6)], 5, WOOD, bevel=1.2)
    vents(mesh, (35, 39, 43), 2.6, 5.1, (0.2, 1.1))
    mesh.block((1, 7), (0, 0.7), 4.55, ORANGE)
    mesh.spindle([(48, 1), (63, 0.9), (63, 1.35), (70, 1.2)], STEEL)
    mesh.block((48, 55), (1.2, 2.4), 1.4, BLACK)
    mesh.strut((-2, 1, 14), (-4.4, 1, 14), 0.7, STEEL)
    mesh.slab([(-8, 1), (-33, 0), (-33, -12), (-8, -3.8)], 4, WOOD, bevel=0.9)
    mesh.block((-34.2, -33), (-12, 0), 3.6, BLACK)
    plain_grip(mesh, WOOD)
    mesh.block((-2, 1), (2.5, 4.4), 1.8, BLACK)
    mesh.tube((-0.8, -0.2), 5.3, 1.15, 0.22, BLACK, sides=10)
    mesh.flat([(52, 0.5), (56, 0.5), (55.5, 4), (54, 4)], 1.4, BLACK)
    mesh.block((54.4, 55), (4, 5.3), 0.4, ORANGE)
    for x in (-1, 1):
        mesh.plate([(x * 0.4, 3.5), (x * 0.7, 3.3), (x * 1.5, 5.7), (x * 1.2, 5.7)], (54, 55.5), BLACK)


def battle_rifle_magazine(mesh: Prop) -> None:
    mesh.slab([(9.2, -4), (17.8, -4), (18.4, -16), (9.8, -17.4)], 2.9, STEEL)
    mesh.block((12, 13), (-15.5, -6), 3.05, DARK)
    mesh.block((15, 16), (-15, -6), 3.05, DARK)
    mesh.flat([(9.5, -17), (18.7, -15.6), (18.8, -16.7), (9.6, -18.1)], 3.3, ORANGE)


def submachine_gun(mesh: Prop) -> None:
    mesh.spindle([(-8, 1.6), (-7, 2.3), (20, 2.3), (20, 1.5), (35, 1.3)], DARK, up=0.6)
    mesh.box((-6, 17), (-4, -0.5), 3.6, BLACK, bevel=0.5)
    mesh.block((11.4, 16), (-7, -3.5), 3, DARK)
    mesh.slab([(19, -3.6), (34, -2.6), (34, 0.8), (19, 0.8)], 4.8, BLACK, bevel=1.2)
    mesh.spindle([(34, 0.85), (40, 0.85)], STEEL, sides=6)
    mesh.block((1, 7), (0.2, 0.9), 4.4, ORANGE)
    mesh.strut((-1, 1.4, 27), (-3.6, 2.4, 27), 0.5, STEEL, sides=4)
    for x in (-2, 2):
        mesh.block((-24, -4), (-0.6, 0.2), 0.6, STEEL, x=x)
    mesh.block((-25.5, -24), (-8, 1.2), 4.6, BLACK)
    plain_grip(mesh, BLACK)
    for side in (-1, 1):
        mesh.block((-3, -2), (2.4, 4.8), 0.7, BLACK, x=side * 0.75)
    mesh.block((-3.4, -1.6), (2.4, 3.9), 2.4, BLACK)
    mesh.tube((32.5, 34), 4.8, 1.6, 0.22, BLACK)
    mesh.block((32.5, 34), (1.5, 3.5), 1.2, BLACK)
    mesh.block((33, 33.5), (3.5, 4.8), 0.36, ORANGE)


def submachine_gun_magazine(mesh: Prop) -> None:
    mesh.flat([(12, -4), (15.4, -4), (16, -14), (12.6, -14.5)], 2, STEEL)
    mesh.flat([(12.6, -14.5), (16, -14), (19, -23), (15.8, -24.2)], 2, STEEL)
    mesh.flat([(15.5, -24), (19.2, -22.6), (19.6, -23.6), (15.9, -25)], 2.4, ORANGE)


def machine_gun(mesh: Prop) -> None:
    mesh.box((-9, 22), (-4, 2), 5.6, DARK, bevel=0.6)
    mesh.slab([(-4, 2), (19, 2), (19, 3), (16, 4.2), (-4, 4.2)], 6.2, STEEL, bevel=0.6)
    mesh.box((22, 41), (-3, 1.6), 5, BLACK, bevel=1)
    mesh.block((1, 7), (0, 0.7), 5.75, ORANGE)
    mesh.spindle([(22, 1.25), (67, 1.15), (67, 1.5), (73, 1.9)], STEEL, sides=6)
    mesh.block((41, 57), (-3, -1.6), 1.5, DARK)
    mesh.flat([(25, 1), (26.4, 1), (24, 6.5), (23, 6.5)], 0.9, DARK, x=2.7)
    mesh.block((23, 35), (6, 7.6), 1.5, BLACK, x=3)
    for x in (-1, 1):
        mesh.strut((x, -2.5, 55), (x * 6, -19, 61), 0.7, DARK, sides=4)
    mesh.slab([(-9, 1.5), (-32, 1), (-32, -11), (-26, -11), (-9, -4)], 4.4, BLACK, bevel=0.9)
    plain_grip(mesh, BLACK)
    mesh.block((-3, -1), (4.2, 5.7), 1.8, BLACK)
    mesh.tube((-2.3, -1.7), 6.5, 1.1, 0.22, BLACK)
    mesh.flat([(54, -3), (58, -3), (57.5, 5), (56, 5)], 1.2, BLACK)
    mesh.block((56.4, 57), (5, 6.5), 0.42, ORANGE)


def machine_gun_magazine(mesh: Prop) -> None:
    mesh.box((8.5, 19.5), (-16, -4.5), 13, OLIVE, x=-1.5, bevel=0.9)
    mesh.block((8.35, 19.65), (-8.4, -7.4), 11, ORANGE, x=-1.5)
    for x, y in ((-3.2, 1.4), (-4.4, 1.1), (-5.4, 0.3), (-6.1, -0.8), (-6.5, -2), (-6.7, -3.2), (-6.7, -4.4)):
        mesh.spindle([(10.5, 0.62), (15.5, 0.58), (18, 0.1)], BRASS, up=y, x=x, sides=5)


def sniper(mesh: Prop) -> None:
    mesh.slab([(-8, -4.4), (20, -4.4), (46, -2.6), (46, 0), (-8, 0)], 5, TAN, bevel=1)
    mesh.spindle([(-7, 1.8), (20, 1.8), (22, 1.3), (84, 1)], DARK, up=0.2, sides=6)
    mesh.block((83, 92), (-1.2, 1.6), 4.4, BLACK)
    mesh.strut((1, 0.8, -3), (5.4, -1.6, -4), 0.5, STEEL, sides=4, end_radius=1)
    mesh.slab([(-8, 0), (-34, 0), (-34, -12), (-29, -12), (-8, -4)], 4, TAN, bevel=0.8)
    mesh.block((-29, -17), (0, 2.4), 3.4, BLACK)
    plain_grip(mesh, BLACK)
    mesh.spindle([(-7, 2.3), (-1, 2.3), (2, 1.6), (18, 1.6), (25, 3.2), (34, 3.2)], BLACK, up=6.4)
    mesh.spindle([(-7.1, 1.9), (-7, 1.9)], GLASS, up=6.4)
    mesh.spindle([(34, 2.8), (34.1, 2.8)], GLASS, up=6.4, sides=6)
    for f in (3, 14):
        mesh.block((f, f + 1.8), (1.5, 8.2), 3.5, DARK)
    mesh.strut((0, 7, 9), (0, 10, 9), 1.3, ORANGE)
    for x in (-1, 1):
        mesh.strut((x * 1.4, -2.5, 44), (x * 5.5, -18, 51), 0.7, DARK, sides=4)


def sniper_magazine(mesh: Prop) -> None:
    mesh.box((9, 18.5), (-10.5, -4), 3, DARK)
    mesh.block((8.7, 18.8), (-11.4, -10.4), 3.4, ORANGE)


def launcher(mesh: Prop) -> None:
    bore = (0, 4.4, 0)
    mesh.lathe([(-46, 4.6), (44, 4.6), (44, 4.1), (-46, 4.1)], OLIVE, FORWARD, bore, sides=10, hollow=True)
    mesh.lathe([(42, 5.2), (50, 5.8), (50, 4.4), (42, 4)], BLACK, FORWARD, bore, sides=10, hollow=True)
    mesh.lathe([(-56, 6.8), (-45, 5), (-45, 4), (-56, 6)], BLACK, FORWARD, bore, sides=10, hollow=True)
    mesh.spindle([(35, 4.75), (37.5, 4.75)], ORANGE, up=4.4, sides=10)
    mesh.block((-5, 36), (-3, 0.6), 3.6, DARK)
    mesh.flat([(-30, 0.5), (-14, 0.5), (-17, -3), (-29, -6)], 5, BLACK)
    plain_grip(mesh, BLACK)
    mesh.plate([(-3.5, 5), (-2.8, 7), (-8.4, 9.8), (-9.8, 9.6)], (4.2, 6.8), DARK)
    mesh.tube((4, 7), 11.8, 2.4, 0.25, DARK, x=-9.2)


if __name__ == "__main__":
    save_all(
        FOLDER,
        carbine,
        carbine_magazine,
        battle_rifle,
        battle_rifle_magazine,
        submachine_gun,
        submachine_gun_magazine,
        machine_gun,
        machine_gun_magazine,
        sniper,
        sniper_magazine,
        launcher,
    )
