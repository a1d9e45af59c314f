#!/usr/bin/env python3
"""Builds the vertex-coloured meshes of the addon and the range. Needs only Python.

Shapes are given in centimetres as (right, up, forward), and written in metres with forward on -Z.
A weapon's origin is on its bore, above the grip.
"""

import math
import random
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STEEL, DARK, BLACK = (0.36, 0.38, 0.42), (0.27, 0.28, 0.3), (0.16, 0.165, 0.18)
TAN, OLIVE, WOOD = (0.66, 0.56, 0.4), (0.37, 0.43, 0.3), (0.52, 0.3, 0.16)
ORANGE, WHITE, LIME = (0.98, 0.47, 0.12), (0.92, 0.9, 0.85), (0.5, 1.0, 0.3)
GLOVE, SLEEVE = (0.42, 0.36, 0.28), (0.24, 0.33, 0.37)


def subtract(a, b):
    return [p - q for p, q in zip(a, b)]


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def unit(vector):
    return [c / math.hypot(*vector) for c in vector]


def edges(loop):
    return zip(loop, loop[1:] + loop[:1])


def clockwise(outline):
    return outline[::-1] if sum(a[0] * b[1] - b[0] * a[1] for a, b in edges(outline)) > 0 else outline


class Mesh:
    HEADER: tuple[str, ...] = ("# Written by tools/make_models.py",)

    def __init__(self):
        self.vertices = {}
        self.faces = []

    def face(self, points, colour):
        keys = [(*(round(c, 2) for c in point), *colour) for point in points]
        self.faces.append([self.vertices.setdefault(key, len(self.vertices) + 1) for key in keys])

    def loft(self, loops, colour, caps=True):
        """Skins convex loops of equal length."""
        for near, far in zip(loops, loops[1:]):
            for (a, b), (c, d) in zip(edges(near), edges(far)):
                self.face([a, c, d, b], colour)
        if caps:
            self.face(loops[0], colour)
            self.face(loops[-1][::-1], colour)

    def slab(self, outline, width, colour, x=0.0, bevel=0.3):
        """Extrudes a convex side view of (forward, up) points, with bevelled edges."""
        outline = clockwise(outline)
        bevel = min(bevel, width / 3)
        inset = []
        for i, point in enumerate(outline):
            a = unit(subtract(outline[i - 1], point))
            b = unit(subtract(outline[(i + 1) % len(outline)], point))
            reach = bevel / max(0.3, abs(a[0] * b[1] - a[1] * b[0]))
            inset.append([p + (s + t) * reach for p, s, t in zip(point, a, b)])
        half = width / 2
        layers = [(-half, inset), (bevel - half, outline), (half - bevel, outline), (half, inset)]
        self.loft([[(x + dx, y, f) for f, y in loop] for dx, loop in layers], colour)

    def box(self, forward, up, width, colour, x=0.0, bevel=0.3):
        (back, front), (low, high) = forward, up
        bevel = min(bevel, (front - back) / 3, (high - low) / 3)
        self.slab([(back, low), (front, low), (front, high), (back, high)], width, colour, x, bevel)

    def rod(self, start, end, radius, colour, end_radius=None, sides=10):
        axis = subtract(end, start)
        far = radius if end_radius is None else end_radius
        self.loft([circle(start, axis, radius, sides), circle(end, axis, far, sides)], colour)

    def barrel(self, forward, up, radius, colour, end_radius=None):
        self.rod((0, up, forward[0]), (0, up, forward[1]), radius, colour, end_radius)

    def hoop(self, forward, up, radius, wall, colour):
        """A tube that can be seen through."""
        back, front = forward
        rings = [(back, radius), (front, radius), (front, radius - wall), (back, radius - wall)]
        loops = [circle((0, up, f), (0, 0, 1), r, 16) for f, r in rings]
        self.loft(loops + loops[:1], colour, caps=False)

    @staticmethod
    def number(value):
        return f"{round(value, 4):g}"

    def save(self, name, folder="addons/flank/art/models"):
        lines = [*self.HEADER, "s off"]
        for x, y, f, *colour in self.vertices:
            lines.append("v " + " ".join(self.number(c) for c in (x / 100, y / 100, -f / 100, *colour)))
        lines += ["f " + " ".join(map(str, face)) for face in self.faces]
        (ROOT / folder).mkdir(parents=True, exist_ok=True)
        (ROOT / folder / f"{name}.obj").write_text("\n".join(lines) + "\n")


def circle(centre, axis, radius, sides):
    axis = unit(axis)
    u = unit(cross(axis, (1, 0, 0) if abs(axis[0]) < 0.9 else (0, 1, 0)))
    v = cross(axis, u)
    angles = [math.tau * (i + 0.5) / sides for i in range(sides)]
    return [[c + radius * (p * math.cos(a) + q * math.sin(a)) for c, p, q in zip(centre, u, v)] for a in angles]


def grip(mesh, colour):
    mesh.slab([(-2.5, -3), (2.5, -3), (-1.5, -14), (-6.5, -13)], 3.2, colour, bevel=0.7)
    mesh.box((1, 8), (-7.6, -7), 1.2, DARK)
    mesh.box((7.4, 8), (-7.4, -3), 1.2, DARK)
    mesh.slab([(3.6, -3), (4.6, -3), (4.9, -6.2), (4.3, -6.2)], 0.6, STEEL, bevel=0.1)


def rail(mesh, back, front, up):
    mesh.box((back, front), (up, up + 0.5), 1.8, BLACK, bevel=0.1)
    for f in range(back, front - 1, 2):
        mesh.box((f + 0.4, f + 1.5), (up + 0.4, up + 0.9), 2.2, DARK, bevel=0.15)


def rifle():
    mesh = Mesh()
    mesh.box((-7, 18), (-1.6, 2.4), 4.2, DARK, bevel=0.8)
    mesh.slab([(-6, -1), (17, -1), (16.5, -6), (9, -6), (-4, -4)], 3.8, STEEL)
    mesh.box((18, 43), (-2.6, 2.4), 4.8, TAN, bevel=1.1)
    for f in range(20, 40, 5):
        mesh.box((f, f + 3.4), (-0.5, 0.6), 4.95, BLACK, bevel=0.1)
    mesh.box((1, 7), (0, 0.7), 4.35, ORANGE, bevel=0.05)
    mesh.box((-7.6, -6), (1.2, 1.9), 4.4, BLACK)
    mesh.box((9, 10.2), (-3.4, -0.6), 4.6, BLACK)
    rail(mesh, -6, 42, 2.3)
    mesh.barrel((43, 53), 0, 0.9, STEEL)
    mesh.barrel((52, 58), 0, 1.35, BLACK)
    mesh.barrel((-24, -7), 0, 1.6, BLACK)
    mesh.slab([(-15, 1.9), (-29, 1.9), (-29, -10), (-26, -10), (-15, -2.5)], 4, TAN, bevel=0.8)
    grip(mesh, TAN)
    mesh.box((3.5, 8), (3, 5.5), 2, DARK, bevel=0.4)
    mesh.hoop((4.5, 7), 7.6, 2.3, 0.2, DARK)
    mesh.rod((2.2, 7.6, 6), (2.9, 7.6, 6), 0.6, DARK)
    mesh.save("rifle")
    mesh = Mesh()
    mesh.slab([(9.6, -4), (16, -4), (16.8, -13), (10.3, -14)], 2.6, BLACK)
    mesh.slab([(10.3, -13.6), (16.8, -12.6), (19, -20), (12.8, -22)], 2.6, BLACK)
    mesh.slab([(12.3, -21.4), (19.2, -19.2), (19.6, -20.4), (12.7, -22.6)], 3, ORANGE)
    mesh.save("rifle_magazine")


def pistol():
    mesh = Mesh()
    mesh.box((-4, 13.5), (-3.2, -1), 2.8, TAN)
    mesh.barrel((5, 15.2), 0, 0.7, BLACK)
    grip(mesh, TAN)
    mesh.save("pistol")
    mesh = Mesh()
    mesh.box((-4.5, 14.5), (-1.2, 1.5), 2.8, STEEL, bevel=0.5)
    for n in range(5):
        mesh.box((-3.6 + n * 0.8, -3.25 + n * 0.8), (-0.7, 0.9), 2.9, BLACK, bevel=0.05)
    mesh.box((4, 7.5), (0.6, 1.56), 1.5, DARK, bevel=0.1)
    mesh.box((-4.6, -4.2), (-0.8, 0.8), 1.5, DARK, bevel=0.1)
    for x in (-0.66, 0.66):
        mesh.box((-4, -3), (1.4, 2.3), 0.62, BLACK, x, 0.08)
        mesh.box((-4.06, -3.9), (1.85, 2.1), 0.25, LIME, x, 0.02)
    mesh.box((12.6, 13.6), (1.4, 2.3), 0.5, BLACK, bevel=0.05)
    mesh.box((12.5, 12.7), (1.85, 2.25), 0.4, ORANGE, bevel=0.02)
    mesh.save("pistol_slide")
    mesh = Mesh()
    mesh.slab([(-1.8, -3.5), (1.6, -3.5), (-2.2, -14.4), (-5.8, -13.7)], 2.2, BLACK)
    mesh.slab([(-6.6, -13.1), (-1.3, -14.1), (-1.5, -15), (-6.8, -14)], 3.2, ORANGE)
    mesh.save("pistol_magazine")


def shotgun():
    mesh = Mesh()
    mesh.slab([(-7, -4), (17, -4), (17, 2), (-2, 2), (-7, 0)], 4.2, DARK, bevel=0.8)
    mesh.barrel((17, 62), 0.4, 1.3, STEEL)
    mesh.barrel((17, 56), -2.4, 1.2, DARK)
    mesh.box((52, 54), (-3.9, 1.9), 3, BLACK, bevel=0.8)
    mesh.box((17, 61), (1.6, 2), 0.8, BLACK, bevel=0.1)
    mesh.slab([(58, 1.8), (61, 1.8), (60.5, 3.2), (59.5, 3.2)], 0.4, BLACK, bevel=0.05)
    mesh.barrel((59, 60.6), 3.3, 0.32, ORANGE)
    mesh.hoop((1, 1.6), 3.5, 1.15, 0.2, BLACK)
    mesh.box((0, 3), (1.8, 2.5), 1.8, BLACK)
    mesh.slab([(-6, -0.3), (-31, -2.5), (-31, -14), (-6, -4)], 3.8, WOOD, bevel=0.9)
    grip(mesh, WOOD)
    for f in (3, 5.6, 8.2, 10.8):
        mesh.rod((-3, -4.6, f), (-3, 0, f), 1, (0.75, 0.14, 0.1))
        mesh.rod((-3, 0, f), (-3, 1, f), 1.08, (0.85, 0.66, 0.25))
    mesh.box((1.4, 12.4), (-3, -1.2), 2.4, BLACK, -3)
    mesh.save("shotgun")
    mesh = Mesh()
    mesh.box((27, 45), (-4.8, -0.2), 4.8, WOOD, bevel=1.2)
    for f in range(29, 44, 2):
        mesh.box((f, f + 0.4), (-4.9, -0.6), 4.9, BLACK, bevel=1.2)
    mesh.save("shotgun_pump")


def marksman():
    mesh = Mesh()
    mesh.box((-8, 20), (-4.5, 2.2), 4.4, OLIVE, bevel=0.8)
    mesh.slab([(20, -3.6), (48, -2.2), (48, 2.2), (20, 2.2)], 4.6, OLIVE, bevel=1.1)
    for f in range(23, 46, 4):
        mesh.box((f, f + 2.4), (-0.6, 0.6), 4.75, BLACK, bevel=0.1)
    rail(mesh, -6, 26, 2.1)
    mesh.barrel((48, 62), 0, 1, STEEL)
    mesh.barrel((60, 74), 0, 1.8, DARK)
    mesh.slab([(-8, 1.5), (-31, 1.5), (-31, -11), (-26, -11), (-8, -3.5)], 3.8, OLIVE, bevel=0.8)
    grip(mesh, BLACK)
    mesh.barrel((0, 19), 6.4, 1.5, DARK)
    mesh.barrel((-5, 1), 6.4, 2.1, DARK, 1.9)
    mesh.hoop((-6.5, -4), 6.4, 2.3, 0.35, BLACK)
    mesh.barrel((-5.2, -5), 6.4, 1.95, (0.15, 0.35, 0.5))
    mesh.barrel((18, 23), 6.4, 1.5, DARK, 2.6)
    mesh.barrel((23, 28), 6.4, 2.6, DARK)
    mesh.barrel((0.8, 1.4), 6.4, 2, ORANGE)
    mesh.rod((0, 7, 9), (0, 9.6, 9), 1.2, STEEL)
    mesh.rod((-3, 6.4, 9), (3, 6.4, 9), 1.1, STEEL)
    for f in (3, 14):
        mesh.box((f, f + 1.8), (2.8, 8.2), 3.6, BLACK, bevel=0.7)
    mesh.save("marksman")
    mesh = Mesh()
    mesh.slab([(9.5, -4), (17.5, -4), (18, -13), (10, -14)], 2.8, DARK)
    mesh.slab([(9.7, -13.6), (18.3, -12.6), (18.4, -13.7), (9.8, -14.7)], 3.2, ORANGE)
    mesh.save("marksman_magazine")


def forearm(mesh, wrist, elbow):
    def along(t):
        return [a + (b - a) * t for a, b in zip(wrist, elbow)]

    mesh.rod(along(-0.04), along(0.14), 2.6, GLOVE, 2.9)
    mesh.rod(along(0.1), along(0.15), 3.5, DARK, 3.6)
    mesh.rod(along(0.15), along(0.6), 3.4, SLEEVE, 4.8)
    mesh.rod(along(0.6), along(1.5), 4.8, SLEEVE, 5.4)


def arms():
    mesh = Mesh()
    mesh.slab([(-7, -4), (0.5, -4), (-1.5, -13), (-9.5, -12)], 4.4, GLOVE, 1.2, 1.2)
    for n in range(3):
        up, front = -8.2 - n * 2, 2.4 - n * 0.7
        mesh.box((front - 4, front), (up - 1, up + 1), 5.2, GLOVE, 0.2, 0.7)
    mesh.rod((2.4, -5, -1), (1, -5, 5.5), 1, GLOVE, sides=6)
    mesh.rod((-1, -5, -6), (-2.4, -3.6, 1.5), 1.3, GLOVE, 1, sides=6)
    forearm(mesh, (1.6, -9.5, -8), (13, -23, -33))
    mesh.save("right_arm")
    # The left arm's origin is the middle of what it holds.
    mesh = Mesh()
    mesh.box((-5, 4), (-5.2, -1.8), 6.4, GLOVE, -0.5, 1.2)
    for n in range(4):
        f = -2.6 + n * 2.1
        mesh.rod((2, -4, f - 0.6), (3.4, -1.2, f), 1.05, GLOVE, sides=6)
        mesh.rod((3.4, -1.5, f), (2.8, 1.4, f + 0.4), 1, GLOVE, 0.85, sides=6)
    mesh.rod((-2.6, -3.8, -4), (-3.3, -0.2, -0.5), 1.6, GLOVE, 1.15, sides=6)
    mesh.rod((-3.3, -0.4, -0.9), (-2.8, 1, 3.4), 1.15, GLOVE, 0.9, sides=6)
    forearm(mesh, (-1.8, -4.8, -4.5), (-21, -21, -26))
    mesh.save("left_arm")


def dummy():
    """Fills an actor's default hitboxes."""
    mesh = Mesh()
    head = [(151, 6), (155, 11), (162, 13.5), (170, 13.5), (176, 10), (179, 4)]
    mesh.loft([circle((0, y, 0), (0, 1, 0), r, 10) for y, r in head], WHITE)
    mesh.box((7, 14), (164, 170), 19, BLACK, bevel=1.5)
    mesh.rod((0, 145, 0), (0, 153, 0), 5, DARK)
    mesh.slab([(-10, 102), (10, 102), (14, 132), (10, 149), (-11, 149), (-13, 130)], 40, ORANGE, bevel=5)
    mesh.box((-10, 10), (86, 103), 34, DARK, bevel=4)
    for radius, front, colour in ((11, 14.4, WHITE), (7.5, 14.8, ORANGE), (4, 15.2, WHITE)):
        mesh.rod((0, 128, 8), (0, 128, front), radius, colour, sides=16)
    for side in (-1, 1):
        mesh.rod((side * 19, 142, 0), (side * 30, 141, 0), 7, DARK)
        mesh.rod((side * 26, 140, 0), (side * 28, 116, 0), 6, ORANGE, 5)
        mesh.rod((side * 28, 117, 0), (side * 28, 111, 0), 4, DARK)
        mesh.rod((side * 28, 112, 0), (side * 28, 88, 3), 5, WHITE, 4)
        mesh.rod((side * 10, 88, 0), (side * 11, 52, 1), 9, ORANGE, 7)
        mesh.rod((side * 11, 53, 1), (side * 11, 45, 1), 6, DARK)
        mesh.rod((side * 11, 46, 1), (side * 11, 8, 0), 7, WHITE, 5)
        mesh.box((-8, 16), (0, 9), 12, DARK, side * 11, 2)
    mesh.save("dummy")
    mesh = Mesh()
    mesh.box((-17, 18), (104, 146), 43, SLEEVE, bevel=5)
    mesh.box((16, 20), (121, 141), 26, STEEL, bevel=2)
    for x in (-12, 0, 12):
        mesh.box((16, 22), (105, 118), 10, DARK, x, 1.5)
    mesh.save("dummy_vest")


def person():
    """A member of a crowd. A vertex's colour is no colour: person.gdshader reads its paint and its limb from it."""
    mesh = Mesh()
    skin, hair, coat, legs, shoe, shirt, sleeve, glass = range(8)
    trunk, head, arm, forearm, thigh, shin, skirt, locks, suit = range(9)

    def stack(rings, paint, limb, x=0, forward=0, sides=6):
        """Each ring is a height, half a width and half a depth."""
        shape = circle((0, 0, 0), (0, 1, 0), 1, sides)
        loops = [[(x + p[0] * wide, up, forward + p[2] * deep) for p in shape] for up, wide, deep in rings]
        mesh.loft(loops, (paint / 10, limb / 10, 0))

    stack([(86, 17, 11), (108, 14, 10), (136, 19, 12), (146, 16, 8)], coat, trunk)
    mesh.slab([(10, 116), (11.5, 143), (6, 146), (6, 116)], 8, (shirt / 10, suit / 10, 0), bevel=1)
    stack([(145, 5, 5), (152, 5, 5), (156, 8.5, 9), (169, 9, 10)], skin, head)
    stack([(165, 10, 10.5), (173, 9.5, 10.5), (178, 5, 6)], hair, head, forward=-1.5)
    stack([(142, 9, 4), (166, 11, 7)], hair, locks, forward=-6)
    stack([(14, 30, 29), (80, 21, 17), (104, 15, 11)], coat, skirt, sides=8)
    for side in (-1, 1):
        stack([(114, 4.5, 5), (144, 5.5, 6)], sleeve, arm, 21 * side, sides=4)
        stack([(90, 3.8, 4), (116, 4.5, 5)], sleeve, forearm, 21 * side, sides=4)
        stack([(80, 2.5, 3.5), (90, 3, 4.5)], skin, forearm, 21 * side, sides=4)
        stack([(47, 7, 7.5), (90, 10, 11)], legs, thigh, 8.5 * side, sides=4)
        stack([(6, 5.5, 5.5), (49, 7, 7.5)], legs, shin, 8.5 * side, sides=4)
        stack([(0, 6.5, 17), (7, 6, 12)], shoe, shin, 8.5 * side, 4, sides=4)
    mesh.rod((21, 83, -2), (21, 83, 16), 1, (glass / 10, forearm / 10, 0), 3.5, sides=4)
    mesh.save("person")


def scenery():
    mesh = Mesh()
    mesh.rod((0, 0, 0), (0, 250, 0), 28, (0.3, 0.22, 0.16), sides=5)
    for n in range(4):
        green = (0.17 + n * 0.025, 0.31 + n * 0.03, 0.22 + n * 0.01)
        mesh.rod((0, 180 + n * 170, 0), (0, 520 + n * 160, 0), 250 - n * 48, green, 4, sides=7)
    mesh.save("pine", "scenes/range/art")
    mesh = Mesh()
    rng = random.Random(4)
    rings = [(95, 0), (135, 9), (175, 17), (225, 36), (290, 72), (380, 20)]
    loops = []
    for metres, height in rings:
        loop = []
        for i in range(56):
            angle = math.tau * (i + rng.uniform(-0.3, 0.3)) / 56
            ridge = 0.85 + 0.3 * math.sin(angle * 5 + 1) + rng.uniform(-0.25, 0.25)
            reach = metres * rng.uniform(94, 106)
            loop.append((reach * math.cos(angle), height * ridge * 100 - 30, reach * math.sin(angle)))
        loops.append(loop)
    for near, far in zip(loops, loops[1:]):
        for (a, b), (c, d) in zip(edges(near), edges(far)):
            for triangle in ([a, c, d], [a, d, b]):
                metres = sum(point[1] for point in triangle) / 300
                mesh.face(triangle, (0.3, 0.39, 0.25) if metres < 24 else (0.38, 0.38, 0.39))
    mesh.save("hills", "scenes/range/art")


if __name__ == "__main__":
    for build in (rifle, pistol, shotgun, marksman, arms, dummy, person, scenery):
        build()
