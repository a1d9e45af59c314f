#!/usr/bin/env python3
"""Builds the meshes of charges, devices and supplies. Needs only Python.

Shapes are in centimetres as (right, up, forward).
"""

from make_models import BLACK, DARK, LIME, OLIVE, ORANGE, SLEEVE, STEEL, TAN, WHITE
from props import BLUE, BRASS, DARK_OLIVE, GLASS, GREEN, PALE, RED, RIGHT, YELLOW, Colour, Prop, Span, save_all

FOLDER = "addons/flank/art/models/gear"


def hard_breach(mesh: Prop) -> None:
    for side in (-1, 1):
        mesh.box((-30, 30), (0, 4), 7, DARK, x=side * 31, bevel=1)
        mesh.box((side * 31 - 3.5, side * 31 + 3.5), (0, 4), 60, DARK, bevel=1)
        mesh.block((-25, 25), (4, 5), 3, ORANGE, x=side * 31)
        mesh.block((side * 31 - 1.5, side * 31 + 1.5), (4, 5), 50, ORANGE)
        for t in (-1, 1):
            mesh.box((t * 30.5 - 4.5, t * 30.5 + 4.5), (0, 6), 9, STEEL, x=side * 30.5, bevel=1)
        mesh.strut((-28, 2, -28 * side), (28, 2, 28 * side), 1.2, BLACK, sides=4)
    mesh.box((-8, 8), (0, 6.5), 13, YELLOW, bevel=1)
    mesh.block((-5.5, 1), (6.5, 6.8), 9, BLACK)


def soft_breach(mesh: Prop) -> None:
    mesh.box((-32, 32), (0, 1.4), 46, DARK_OLIVE, bevel=0.45)
    for x in (-16, -5.4, 5.4, 16):
        mesh.box((-28, 28), (1, 3.6), 8, TAN, x=x, bevel=0.85)
    for f in (-19, 19):
        mesh.block((f - 1.8, f + 1.8), (0.2, 3.8), 46.4, BLACK)
    mesh.block((-0.5, 0.5), (3.4, 4.1), 36, RED)
    mesh.box((-5, 5), (3, 6), 8, DARK, bevel=0.6)
    mesh.block((-2, 2), (6, 6.3), 4, ORANGE)


def thermite(mesh: Prop) -> None:
    mesh.box((-11, 11), (0, 1.4), 17, DARK, bevel=0.4)
    for x in (-4.6, 0, 4.6):
        mesh.spindle([(-9, 1.6), (-8, 2.3), (8, 2.3), (9, 1.6)], RED, up=3.4, x=x)
    for f in (-5, 5):
        mesh.box((f - 1, f + 1), (1, 5.9), 14.4, PALE, bevel=0.5)
    mesh.block((-2, 2), (5, 6.6), 5, YELLOW)
    mesh.strut((0, 3.4, 9), (0, 3.4, 12), 0.6, BRASS)


def drone(mesh: Prop) -> None:
    mesh.lathe([(-7.5, 3.6), (7.5, 3.6)], DARK, RIGHT, (0, 5.2, 0))
    mesh.box((-3, 4.2), (2.8, 8.9), 8, YELLOW, bevel=1)
    for side in (-1, 1):
        mesh.lathe([(7.5, 4.7), (8.2, 5.38), (11.3, 5.38), (12, 4.7)], BLACK, (side, 0, 0), (0, 5.2, 0), sides=12)
        mesh.lathe([(12, 3), (12.5, 2.2)], PALE, (side, 0, 0), (0, 5.2, 0), sides=6)
    mesh.spindle([(4, 2), (5.2, 1.9)], BLACK, up=5.6)
    mesh.spindle([(5.2, 1.3), (5.4, 1.1)], GLASS, up=5.6)
    mesh.strut((0, 4, -3), (0, 0.9, -12), 0.6, STEEL, sides=4)
    mesh.lathe([(-0.8, 1.2), (0.8, 1.2)], BLACK, RIGHT, (0, 1.2, -12), sides=6)
    mesh.strut((-2.6, 8, -2), (-2.6, 16, -5), 0.22, BLACK, sides=4)


def claymore(mesh: Prop) -> None:
    def arc(forward: Span, up: Span, half_width: float, colour: Colour) -> None:
        (back, front), (low, high) = forward, up
        section = ((back, low), (back, high), (front, high), (front, low))
        across = [half_width * t for t in (-1, -0.55, 0, 0.55, 1)]
        mesh.loft([[(x, y, f - x * x * 0.018) for f, y in section] for x in across], colour)

    arc((-1.4, 2.2), (6, 16), 11, OLIVE)
    arc((2, 2.35), (11.5, 13), 7, YELLOW)
    arc((2, 2.35), (9, 10), 4.5, YELLOW)
    for x in (-8, 8):
        for f in (-5, 4):
            mesh.strut((x, 6.5, -0.8), (x * 1.15, 0.2, f), 0.4, STEEL, sides=4)
        mesh.strut((x * 0.8, 16, -0.4), (x * 0.8, 17.4, -0.4), 0.9, DARK)
    mesh.box((-1.4, 2), (16, 18.6), 5, BLACK, bevel=0.4)


def heartbeat_scanner(mesh: Prop) -> None:
    mesh.box((-9, 9), (0, 3.6), 15, DARK, bevel=1)
    mesh.block((-4, 6.5), (3.6, 3.8), 12, (0.05, 0.17, 0.13))
    trace = [(-5.4, 0.5), (-2.4, 0.5), (-1.2, 5), (0.6, -2.6), (1.8, 0.5), (5.4, 0.5)]
    for a, b in zip(trace, trace[1:]):
        mesh.strut((a[0], 3.85, a[1]), (b[0], 3.85, b[1]), 0.32, LIME, sides=4)
    for x in (-4.4, -1.4):
        mesh.block((-7.2, -5.4), (3.6, 4.1), 2, ORANGE, x=x)
    for side in (-1, 1):
        mesh.strut((side * 5.5, 2, 8), (side * 8, 12, 12), 0.5, BLACK, sides=5, end_radius=0.3)
        mesh.block((-6, 6), (0.6, 2.8), 1, ORANGE, x=side * 7.6)


def camera(mesh: Prop) -> None:
    mesh.lathe([(0, 6), (1.4, 6), (2, 5)], DARK, sides=10)
    mesh.strut((0, 2, 0), (0, 8, 0), 1.3, STEEL)
    mesh.box((-7, 7), (7, 14), 7.6, WHITE, bevel=1)
    mesh.flat([(-6, 14), (10.5, 14), (10.5, 14.5), (-6, 14.7)], 8.2, PALE)
    mesh.spindle([(7, 2.9), (9, 2.9)], BLACK, up=10.4, sides=10)
    mesh.spindle([(9, 2.1), (9.4, 1.5)], GLASS, up=10.4, sides=10)
    mesh.block((-4, 2), (9.8, 10.8), 7.75, ORANGE)


def proximity_alarm(mesh: Prop) -> None:
    mesh.lathe([(0, 6), (1.6, 6), (2.6, 5)], DARK, sides=10)
    mesh.lathe([(2.6, 4.4), (3.4, 4.4)], YELLOW, sides=10)
    mesh.lathe([(3.4, 3.8), (5, 3.3), (6.2, 1.8)], WHITE, sides=10)
    mesh.spindle([(4, 1), (7.6, 1.9)], BLACK, up=2, sides=6)
    for x in (-6.4, 6.4):
        mesh.block((-1.3, 1.3), (0, 0.8), 2.4, STEEL, x=x)


def jammer(mesh: Prop) -> None:
    mesh.box((-8, 8), (0, 9), 22, SLEEVE, bevel=1.2)
    mesh.block((8, 8.2), (3, 7), 10, BLACK, x=-3)
    mesh.block((8.2, 8.3), (4.6, 5.4), 8, BLUE, x=-3)
    mesh.spindle([(8, 1.4), (9.2, 1.2)], ORANGE, up=5, x=6, sides=6)
    for f in (-1, 1.5, 4):
        mesh.block((f, f + 1), (9, 9.8), 15, DARK)
    for x, height in ((-8, 27), (-2.7, 21), (2.7, 24), (8, 30)):
        mesh.strut((x, 9, -5), (x, 12, -5), 1.1, STEEL)
        mesh.strut((x, 12, -5), (x * 1.35, height, -5), 0.65, BLACK)


def medkit(mesh: Prop) -> None:
    mesh.box((-11, 11), (0, 11), 32, WHITE, bevel=1.8)
    mesh.block((-11.15, 11.15), (6.4, 7.2), 29, DARK)
    mesh.block((-7, 7), (11, 11.15), 4.4, GREEN)
    mesh.block((-2.2, 2.2), (11, 11.16), 14, GREEN)
    for x in (-10, 10):
        mesh.block((10.8, 11.7), (4.6, 8.6), 3, GREEN, x=x)
    for side in (-1, 1):
        mesh.block((11, 14), (4.4, 5.8), 1.2, DARK, x=side * 4.6)
    mesh.block((13, 14.4), (4.3, 5.9), 10.6, DARK)


def rocket(mesh: Prop) -> None:
    mesh.spindle([(4, 1.7), (10, 3.7), (17, 3.7), (27, 1.1)], OLIVE)
    mesh.spindle([(27, 1.1), (30, 0.3)], PALE)
    mesh.spindle([(12, 3.8), (14, 3.8)], YELLOW)
    mesh.spindle([(-30, 2.1), (-26, 1.5), (4, 1.7)], DARK)
    for side in (-1, 1):
        fin = Prop()
        fin.flat([(-29, side * 1.4), (-18, side * 1.4), (-25, side * 6.5), (-30, side * 6.5)], 0.3, STEEL)
        mesh.add(fin, lambda x, y, f: (x, y, f))
        mesh.add(fin, lambda x, y, f: (-y, x, f))


def ammo_box(mesh: Prop) -> None:
    mesh.box((-9, 9), (0, 18), 34, OLIVE, bevel=0.7)
    mesh.box((-9.6, 9.6), (17, 21), 35.2, DARK_OLIVE, bevel=0.8)
    for side in (-1, 1):
        mesh.block((-3, 3), (11, 20), 1.2, STEEL, x=side * 17.7)
        mesh.block((-1, 1), (21, 23), 1, DARK, x=side * 6)
    mesh.block((-1.2, 1.2), (23, 24), 13, BLACK)
    for x in (-5, 0, 5):
        mesh.plate([(x - 1.5, 4), (x + 1.5, 4), (x + 1.5, 10.5), (x, 14), (x - 1.5, 10.5)], (-9.1, 9.1), YELLOW)


def armor_plate(mesh: Prop) -> None:
    outline = [(-12.5, -15), (12.5, -15), (12.5, 7), (7, 15), (-7, 15), (-12.5, 7)][::-1]
    mesh.loft(
        [[(x * scale, up, f * scale) for x, f in outline] for up, scale in ((0, 0.95), (0.8, 1), (2, 1), (3, 0.88))], SLEEVE
    )
    mesh.block((-9, -6), (0.1, 3.15), 25.2, BLACK)
    mesh.loft([[(x, up, f) for x, f in [(0, -3), (4.5, 2), (4.5, 8), (-4.5, 8), (-4.5, 2)][::-1]] for up in (3, 3.15)], WHITE)
    mesh.block((3, 5), (3.15, 3.25), 9, ORANGE)


if __name__ == "__main__":
    save_all(
        FOLDER,
        hard_breach,
        soft_breach,
        thermite,
        drone,
        claymore,
        heartbeat_scanner,
        camera,
        proximity_alarm,
        jammer,
        medkit,
        rocket,
        ammo_box,
        armor_plate,
    )
