#!/usr/bin/env python3
"""Builds the meshes of the RTS demo, and an icon of each. Needs only Python.

Shapes are in centimetres as (right, up, forward). TEAM becomes the player's colour, and what is
below 55 cm swings as a unit walks. Ten thousand are drawn at once, so they have few faces.
"""

import math
import random

from make_models import BLACK, DARK, ORANGE, ROOT, STEEL, TAN, WOOD, Mesh, cross, subtract, unit

FOLDER = "scenes/battle/art"
TEAM = (1, 1, 1)
SKIN, IRON, STONE, PLASTER = (0.86, 0.66, 0.5), (0.7, 0.73, 0.78), (0.6, 0.6, 0.58), (0.86, 0.82, 0.7)
SHELL, FLESH, BONE, GLOW = (0.3, 0.2, 0.32), (0.6, 0.36, 0.44), (0.9, 0.86, 0.72), (0.65, 0.98, 0.3)
BRASS, SPARK = (0.8, 0.6, 0.25), (0.45, 0.9, 0.98)


class Model(Mesh):
    def block(self, x, f, low, high, width, depth, colour, taper=1.0):
        corners = ((-1, -1), (-1, 1), (1, 1), (1, -1))
        levels = ((low, 1), (high, taper))
        loops = [[(x + a * width * k / 2, y, f + b * depth * k / 2) for a, b in corners] for y, k in levels]
        self.loft(loops, colour)

    def post(self, x, f, low, high, radius, colour, top=None, sides=6):
        self.rod((x, low, f), (x, high, f), radius, colour, top, sides)

    def spike(self, start, end, radius, colour):
        self.rod(start, end, radius, colour, 1, sides=3)

    def dome(self, x, f, low, radius, height, colour, sides=6):
        self.post(x, f, low, low + height * 0.45, radius * 0.8, colour, radius, sides)
        self.post(x, f, low + height * 0.45, low + height, radius, colour, radius * 0.4, sides)

    def legs(self, apart, width, colour, rows=(0,), high=60):
        for f in rows:
            for side in (-1, 1):
                self.block(side * apart, f, 0, high, width, width, colour)

    def person(self, hat, low=55):
        self.block(0, 0, low, low + 58, 36, 26, TEAM, 1.25)
        self.block(0, 2, low + 58, low + 80, 22, 22, SKIN)
        self.block(0, 2, low + 78, low + 94, 32, 32, hat, 0.2)

    def bug(self, size, rows):
        for f in rows:
            for side in (-1, 1):
                self.spike((side * size * 0.4, 58, f), (side * size * 1.35, 0, f * 1.4), size * 0.2, SHELL)
        self.dome(0, -size * 0.35, 40, size, size * 1.3, TEAM, 5)
        self.block(0, size * 0.8, 45, 45 + size * 0.7, size, size, SHELL, 0.6)

    def hut(self, width, depth, high, wall, x=0, f=0):
        self.block(x, f, 0, high, width, depth, wall)
        self.block(x, f, high, high + width * 0.45, width + 24, depth + 24, TEAM, 0.12)
        self.block(x, f + depth / 2, 0, min(high * 0.75, 110), 50, 8, WOOD)

    def finish(self, name):
        self.save(name, FOLDER)
        points = list(self.vertices)
        view, light = unit((-0.5, 0.5, 0.8)), unit((0.2, 0.9, 0.5))
        right = unit(cross(view, (0, 1, 0)))
        up = cross(right, view)
        faces = []
        for face in self.faces:
            corners = [points[i - 1][:3] for i in face]
            normal = cross(subtract(corners[2], corners[0]), subtract(corners[1], corners[0]))
            if dot(normal, view) > 0:
                colour = points[face[0] - 1][3:]
                shade = 0.75 + 0.35 * dot(unit(normal), light)
                fill = "".join(f"{min(255, round(c * shade * 255)):02x}" for c in ((0.3, 0.6, 1) if colour == TEAM else colour))
                depth = sum(dot(p, view) + p[1] * 0.3 for p in corners) / len(corners)
                faces.append((depth, fill, [(round(dot(p, right)), round(-dot(p, up))) for p in corners]))
        xs, ys = zip(*(p for face in faces for p in face[2]))
        side = max(max(xs) - min(xs), max(ys) - min(ys))
        frame = f"{(min(xs) + max(xs) - side) // 2} {(min(ys) + max(ys) - side) // 2} {side} {side}"
        paths = "".join(f'<path fill="#{fill}" d="M{"L".join(f"{x} {y}" for x, y in loop)}z"/>' for _, fill, loop in sorted(faces))
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="{frame}">{paths}</svg>\n'
        (ROOT / FOLDER / f"{name}.svg").write_text(svg)


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def around(count, radius):
    return [(radius * math.cos(math.tau * (i + 0.5) / count), radius * math.sin(math.tau * (i + 0.5) / count)) for i in range(count)]


def peasant(m):
    m.legs(11, 14, WOOD)
    m.person(TAN)
    m.spike((26, 65, 5), (26, 125, 45), 5, WOOD)
    m.spike((26, 125, 35), (26, 95, 62), 7, IRON)


def spearman(m):
    m.legs(11, 14, DARK)
    m.person(IRON)
    m.spike((27, 62, -25), (27, 175, 70), 5, BONE)
    m.block(-22, 20, 60, 110, 30, 8, IRON, 1.2)


def archer(m):
    m.legs(11, 14, WOOD)
    m.person((0.25, 0.45, 0.22))
    for tip in (58, 160):
        m.spike((-18, 105, 48), (-18, tip, 24), 6, TAN)


def knight(m):
    m.legs(17, 14, WOOD, (-42, 42))
    m.block(0, 0, 58, 108, 52, 125, TEAM, 0.85)
    m.rod((0, 95, 45), (0, 138, 88), 20, WOOD, 13, sides=4)
    m.person(IRON, 100)
    m.spike((30, 125, -30), (30, 140, 140), 6, BONE)


def keep(m):
    m.block(0, 0, 0, 170, 320, 320, STONE)
    m.block(0, 162, 0, 120, 80, 8, WOOD)
    m.block(0, 0, 170, 290, 170, 170, PLASTER)
    m.block(0, 0, 290, 400, 200, 200, TEAM, 0.05)
    for x, f in around(4, 212):
        m.post(x, f, 0, 240, 48, STONE)
        m.post(x, f, 240, 320, 58, TEAM, 2)


def cottage(m):
    m.hut(160, 150, 105, PLASTER)
    m.block(45, -35, 130, 200, 26, 26, STONE)


def barracks(m):
    m.hut(260, 180, 130, STONE, f=-40)
    for x in (-110, 110):
        m.post(x, 120, 0, 200, 5, WOOD, sides=4)
        m.block(x, 120, 130, 195, 44, 5, TEAM)


def watchtower(m):
    m.block(0, 0, 0, 250, 150, 150, STONE, 0.7)
    m.block(0, 0, 250, 310, 150, 150, WOOD)
    m.block(0, 0, 310, 390, 175, 175, TEAM, 0.05)


def beacon(m):
    for step in range(3):
        m.block(0, 0, step * 60, step * 60 + 60, 480 - step * 110, 480 - step * 110, STONE if step % 2 else PLASTER)
    m.block(0, 0, 180, 560, 150, 150, TEAM, 0.55)
    m.dome(0, 0, 560, 75, 150, ORANGE)


def grub(m):
    m.bug(27, (0,))
    m.dome(0, -42, 42, 22, 30, FLESH, 4)


def skitter(m):
    m.bug(28, (22, -28))
    for side in (-1, 1):
        m.spike((side * 14, 62, 30), (side * 6, 66, 72), 8, BONE)


def spitter(m):
    m.bug(33, (22, -30))
    m.rod((0, 75, -25), (0, 135, 15), 20, GLOW, 7, sides=4)


def brute(m):
    m.legs(40, 28, SHELL, (-40, 40))
    m.dome(0, -8, 50, 75, 115, TEAM)
    m.block(0, 70, 58, 115, 62, 55, SHELL, 0.7)
    for side in (-1, 1):
        m.spike((side * 26, 80, 85), (side * 44, 135, 135), 13, BONE)


def mound(m, radius, height, horns):
    m.dome(0, 0, 0, radius, height * 0.6, SHELL, 9)
    m.dome(0, 0, height * 0.4, radius * 0.62, height * 0.6, TEAM, 7)
    for x, f in around(horns, radius * 0.8):
        m.spike((x, height * 0.2, f), (x * 0.75, height * 1.05, f * 0.75), radius * 0.17, BONE)


def nest(m):
    mound(m, 195, 300, 7)
    m.dome(0, 0, 290, 40, 55, GLOW)


def pod(m):
    m.dome(0, 0, 0, 92, 50, FLESH, 7)
    for x, f in around(3, 42):
        m.dome(x, f, 30, 42, 105, TEAM)


def den(m):
    mound(m, 145, 190, 4)
    m.rod((0, 45, 80), (0, 45, 150), 50, FLESH, 42, sides=6)


def drone(m):
    m.legs(22, 12, DARK)
    m.dome(0, 0, 50, 38, 50, TEAM)
    m.spike((0, 70, 25), (0, 60, 75), 14, BRASS)


def strider(m):
    m.legs(30, 17, DARK, high=105)
    m.block(0, 0, 100, 160, 88, 80, TEAM, 0.7)
    m.block(0, 36, 122, 138, 40, 10, SPARK)
    for side in (-1, 1):
        m.rod((side * 50, 125, -10), (side * 50, 125, 85), 9, STEEL, sides=4)


def mortar(m):
    m.legs(48, 22, DARK, (-42, 42))
    m.block(0, 0, 52, 100, 115, 120, TEAM, 0.75)
    m.rod((0, 90, -20), (0, 175, 50), 26, BRASS, 30, sides=6)


def core(m):
    m.post(0, 0, 0, 130, 205, STEEL, 175, 8)
    m.post(0, 0, 130, 200, 145, TEAM, 120, 8)
    m.dome(0, 0, 200, 75, 120, SPARK)
    for x, f in around(4, 195):
        m.post(x, f, 0, 260, 28, BRASS, 22)


def dynamo(m):
    m.block(0, 0, 0, 60, 170, 170, STEEL, 0.85)
    for level in range(3):
        m.post(0, 0, 60 + level * 44, 92 + level * 44, 62 - level * 10, BRASS if level == 1 else TEAM)
    m.dome(0, 0, 180, 26, 45, SPARK)


def assembler(m):
    m.block(0, 0, 0, 140, 275, 260, STEEL)
    m.block(0, 132, 0, 105, 150, 6, BLACK)
    for x in (-90, 0, 90):
        m.block(x, 0, 140, 195, 88, 250, TEAM, 0.6)
    m.post(95, -90, 140, 290, 24, BRASS)


def turret(m):
    m.block(0, 0, 0, 85, 175, 175, STEEL, 0.65)
    m.dome(0, 0, 85, 68, 85, TEAM)
    m.rod((0, 130, 0), (0, 235, 45), 20, BRASS, 24, sides=6)


def boulders(m, seed, count, spread, size, colour):
    rng = random.Random(seed)
    for x, f in [(0, 0)] + around(count, spread):
        k, shade = rng.uniform(0.6, 0.9) if x or f else 1.1, rng.uniform(0.85, 1.1)
        m.dome(x, f, -15, size * k, size * k * 1.6, tuple(c * shade for c in colour), rng.choice((5, 6, 7)))


def ore_seam(m):
    boulders(m, 1, 5, 88, 70, (0.45, 0.4, 0.37))
    for x, f in around(7, 72):
        m.dome(x, f, 62, 24, 42, (0.98, 0.75, 0.2), 4)


def crystal_spire(m):
    m.dome(0, 0, -10, 95, 45, DARK)
    for x, f in [(0, 0)] + around(5, 45):
        m.rod((x, 10, f), (x * 1.9, 135 if x else 235, f * 1.9), 30, SPARK, 4, sides=5)


def crag(m):
    boulders(m, 2, 5, 140, 135, (0.5, 0.5, 0.52))


def grove(m):
    rng = random.Random(3)
    for x, f in [(0, 0)] + around(4, 170) + around(9, 330):
        k, green = rng.uniform(0.8, 1.2), rng.uniform(0.85, 1.2)
        m.post(x, f, 0, 90, 14, WOOD, sides=4)
        for level in range(2):
            colour = (0.16 * green, (0.33 + level * 0.05) * green, 0.2)
            m.post(x, f, (70 + level * 110) * k, (260 + level * 110) * k, (100 - level * 28) * k, colour, 2)


if __name__ == "__main__":
    wardens = (peasant, spearman, archer, knight, keep, cottage, barracks, watchtower, beacon)
    brood = (grub, skitter, spitter, brute, nest, pod, den)
    foundry = (drone, strider, mortar, core, dynamo, assembler, turret)
    for build in (*wardens, *brood, *foundry, ore_seam, crystal_spire, crag, grove):
        model = Model()
        build(model)
        if build in (crag, grove):
            model.save(build.__name__, FOLDER)
        else:
            model.finish(build.__name__)
