#!/usr/bin/env python3
"""Builds the meshes of barricades, shields and other defences. Needs only Python.

Shapes are in centimetres as (right, up, forward).
"""

import math
import random

from make_models import BLACK, DARK, ORANGE, STEEL, WOOD, cross, subtract, unit
from props import GLASS, PALE, RIGHT, YELLOW, Point, Prop, save_all

FOLDER = "addons/flank/art/models/gear"
COIL_STEPS = 48


def offset(point: Point, direction: Point, distance: float) -> Point:
    return [p + distance * d for p, d in zip(point, direction)]


def coil(step: int) -> Point:
    """A point on four uneven turns of wire, which rest on the ground."""
    turn, whole = math.tau * step / 12, math.tau * step / COIL_STEPS
    bulge = 1 + 0.07 * math.sin(whole * 3)
    x = 60 * step / COIL_STEPS - 30 + 7 * math.sin(turn) * math.cos(whole)
    return x, 31.2 - 30 * math.cos(turn) * (bulge if math.cos(turn) < 0 else 1), 38 * math.sin(turn) * bulge


def reinforcement(mesh: Prop) -> None:
    for i, colour in enumerate((STEEL, DARK, STEEL)):
        mesh.box((-22 + i * 1.2, 22 - i * 1.2), (i * 3.2, i * 3.2 + 2.8), 70, colour, bevel=0.5)
    for x in (-24, 0, 24):
        mesh.strut((x - 6, 3, -22), (x + 6, 3, -22), 2, PALE)
        mesh.strut((x - 6, 6.2, 21), (x + 6, 6.2, 21), 2, PALE)
    for x in (-29, 29):
        mesh.block((-18, 18), (9.2, 10.6), 4, DARK, x=x)
    mesh.block((10, 16), (9.2, 9.3), 50, YELLOW)
    for x in (-20, -10, 0, 10, 20):
        stripe = Prop()
        stripe.block((10, 16), (9.3, 9.4), 4.5, BLACK, x=x)
        mesh.add(stripe, lambda x, y, f: (x + (f - 13) * 0.7, y, f))
    for x in (-8, 8):
        mesh.block((-7, -5), (9.2, 12), 1.6, BLACK, x=x)
    mesh.block((-7.2, -4.8), (12, 13.4), 17.6, ORANGE)


def barbed_wire(mesh: Prop) -> None:
    rng = random.Random(3)
    loops = []
    for i in range(COIL_STEPS + 1):
        centre = coil(i)
        along = unit(subtract(coil(i + 1), coil(i - 1)))
        normal = unit(cross(along, RIGHT))
        across = cross(along, normal)
        spokes = [
            [a * math.cos(angle) + b * math.sin(angle) for a, b in zip(normal, across)]
            for angle in (0, math.tau / 3, 2 * math.tau / 3)
        ]
        loops.append([offset(centre, spoke, 1.25) for spoke in spokes])
        if i % 12:
            angle = rng.uniform(0, 3.14)
            tip = [a * math.cos(angle) + b * math.sin(angle) for a, b in zip(normal, across)]
            barb = [offset(centre, *corner) for corner in ((tip, 4.5), (along, 1.6), (tip, -4.5), (along, -1.6))]
            for face in (barb, barb[::-1]):
                mesh.face(face, (0.55, 0.56, 0.58))
    mesh.loft(loops, (0.25, 0.24, 0.24), caps=False)


def barricade(mesh: Prop) -> None:
    rng = random.Random(7)
    for i in range(10):
        shade = rng.uniform(0.84, 1.12)
        colour = tuple(round(c * shade, 2) for c in (0.64, 0.47, 0.29))
        low, high = i * 22, i * 22 + 22
        half = [(1.2, low), (2, low + 0.9), (2, high - 0.9), (1.2, high)]
        plank = [(-f, up) for f, up in half] + half[::-1]
        mesh.loft([[(x, up, f) for f, up in plank] for x in (-70, 70)], colour)
    for side, f in ((-1, (-4, -2)), (1, (2, 4))):
        for x in (-59, 59):
            mesh.block(f, (0, 220), 12, WOOD, x=x)
        mesh.plate(
            [(-53 * side, 18), (-53 * side, 40), (53 * side, 202), (53 * side, 180)], (f[0] * 0.9, f[1] * 0.9), (0.56, 0.36, 0.2)
        )
    for x in (-59, 59):
        for up in (11, 77, 143, 209):
            mesh.block((-2.3, 2.3), (up - 2.5, up + 2.5), 21, DARK, x=x)


def shield(mesh: Prop) -> None:
    mesh.block((-2, 2), (3, 112), 114, STEEL)
    for x in (-57, 57):
        mesh.box((-4, 4), (0, 115), 6, DARK, x=x, bevel=1)
    for up in (0, 109):
        mesh.box((-4, 4), (up, up + 6), 110, DARK, bevel=1)
    for x in (-20, 20):
        mesh.block((-3.4, 3.4), (6, 78), 4, DARK, x=x)
    mesh.block((-2.6, 2.6), (90, 103), 46, BLACK)
    mesh.block((-2.8, 2.8), (92.5, 100.5), 41, GLASS)
    mesh.block((-2.2, 2.2), (78, 86), 108, YELLOW)
    for x in range(-48, 49, 16):
        mesh.plate([(x - 6, 78), (x + 1, 78), (x + 6, 86), (x - 1, 86)], (-2.35, 2.35), BLACK)


def shield_feet(mesh: Prop) -> None:
    for x in (-46, 46):
        mesh.slab([(-30, 0), (20, 0), (20, 2), (3, 7), (-3, 7), (-30, 2)], 7, BLACK, x=x, bevel=0.6)
        mesh.strut((x, 3, -25), (x, 42, -2), 1.6, PALE)


if __name__ == "__main__":
    save_all(FOLDER, reinforcement, barbed_wire, barricade, shield, shield_feet)
