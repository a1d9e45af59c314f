"""The mannequin's skin: smooth shells over a dark suit."""

import math
from typing import NamedTuple

from .skeleton import BONES, HEAD_CENTRE, HEAD_RADIUS, SIDES
from .space import Vec, X, Y, Z, ease, mix


class Material(NamedTuple):
    name: str
    srgb: tuple
    roughness: float


TEAM = Material("Team", (0.16, 0.5, 0.78), 0.55)
SHELL = Material("Shell", (0.88, 0.87, 0.83), 0.5)
SUIT = Material("Suit", (0.2, 0.22, 0.26), 0.8)
VISOR = Material("Visor", (0.04, 0.06, 0.09), 0.2)


class Surface:
    def __init__(self):
        self.points, self.weights, self.triangles = [], [], []

    def grid(self, rows, skin, closed=True):
        """Joins rows of points. `skin` is a bone's name, or gives {bone: weight} for a point."""
        first, width = len(self.points), len(rows[0])
        for point in (point for row in rows for point in row):
            self.points.append(point)
            self.weights.append({skin: 1.0} if isinstance(skin, str) else skin(point))
        for row in range(first, len(self.points) - width, width):
            for i in range(width if closed else width - 1):
                a, b = row + i, row + (i + 1) % width
                self.triangles += [(a, b, b + width), (a, b + width, a + width)]

    def tube(self, skin, origin, axis, rings, squareness=2.0, sides=14):
        """Rings are (distance along the axis, half width, half depth[, shift in depth])."""
        deep = Y if abs(axis.dot(Z)) > 0.9 else Z.across(axis)
        wide = axis.cross(deep)
        angles = [math.tau * i / sides for i in range(sides)]
        outline = [[math.copysign(abs(c) ** (2 / squareness), c) for c in (math.sin(a), math.cos(a))] for a in angles]
        caps = [(ring[0], 1e-4, 1e-4, *ring[3:]) for ring in (rings[0], rings[-1])]
        rows = []
        for distance, width, depth, *shift in [caps[0], *rings, caps[1]]:
            centre = origin + axis * distance + deep * sum(shift)
            rows.append([centre + wide * (u * width) + deep * (v * depth) for u, v in outline])
        self.grid(rows, skin)

    def ball(self, skin, centre, radii, squareness=2.0, sides=12):
        steps = sides // 2 + 1
        rings = []
        for angle in (math.pi * (i + 0.3) / (steps + 0.6) for i in range(steps + 1)):
            girth = math.sin(angle) ** (2 / squareness)
            height = -math.copysign(abs(math.cos(angle)) ** (2 / squareness), math.cos(angle))
            rings.append((radii[1] * height, radii[0] * girth, radii[2] * girth))
        self.tube(skin, centre, Y, rings, squareness, sides)

    def normals(self):
        sums = [Vec()] * len(self.points)
        for triangle in self.triangles:
            a, b, c = (self.points[i] for i in triangle)
            for i in triangle:
                sums[i] += (b - a).cross(c - a)
        return [total.unit() for total in sums]


def trunk_weights(point):
    for lower, upper in (("Hips", "Spine"), ("Spine", "Chest"), ("Chest", "UpperChest")):
        share = ease((point[1] - BONES[upper].position[1]) / 0.11 + 0.5)
        if share < 1:
            break
    return {lower: 1 - share, upper: share}


def head(team, shell, suit, visor):
    def on_head(around, up, lift):
        around, up = math.radians(around), math.radians(up)
        out = Vec(math.sin(around) * math.cos(up), math.sin(up), math.cos(around) * math.cos(up))
        return HEAD_CENTRE + out * (HEAD_RADIUS + lift)

    shell.ball("Head", HEAD_CENTRE, [HEAD_RADIUS] * 3, sides=28)
    across = [math.sin(math.pi * (i / 20 - 0.5)) for i in range(21)]
    band = [
        [on_head(66 * u, 17 * v * (1.02 - u**4) ** 0.5 - 2, 0.002) for u in across] for v in (-1, -0.5, 0, 0.5, 1)
    ]
    visor.grid(band, "Head", closed=False)
    arc = [math.radians(degrees) for degrees in range(28, 215, 8)]
    crest = [[Vec(x, math.sin(a), math.cos(a)).unit() for x in (-0.2, 0, 0.2)] for a in arc]
    team.grid([[HEAD_CENTRE + out * (HEAD_RADIUS + 0.002) for out in row] for row in crest], "Head", closed=False)
    for sign in SIDES.values():
        suit.ball("Head", HEAD_CENTRE + X * (0.116 * sign), (0.012, 0.036, 0.036), 2.4)
    suit.tube("Neck", Vec(), Y, [(1.45, 0.06, 0.058), (1.52, 0.048, 0.048), (1.58, 0.05, 0.05)])


def trunk(team, shell, suit):
    waist = [(0.86, 0.05, 0.05), (0.9, 0.13, 0.09), (0.97, 0.16, 0.108), (1.04, 0.145, 0.1), (1.09, 0.13, 0.093)]
    suit.tube(trunk_weights, Vec(), Y, waist + [(1.14, 0.13, 0.093), (1.19, 0.135, 0.095), (1.24, 0.13, 0.09)], 2.4)
    chest = [(1.15, 0.13, 0.095), (1.16, 0.146, 0.11), (1.21, 0.156, 0.118), (1.27, 0.168, 0.128, 0.004)]
    chest += [(1.34, 0.18, 0.133, 0.006), (1.41, 0.18, 0.12), (1.46, 0.15, 0.095, -0.004), (1.49, 0.08, 0.07, -0.004)]
    team.tube(trunk_weights, Vec(), Y, chest, 2.7, 20)
    belt = [(1.0, 0.155, 0.105), (1.005, 0.166, 0.116), (1.045, 0.156, 0.111), (1.05, 0.14, 0.095)]
    shell.tube(trunk_weights, Vec(), Y, belt, 2.4)
    shell.ball(trunk_weights, Vec(0, 1.365, 0.115), (0.11, 0.06, 0.03), 3.5, 16)
    suit.ball(trunk_weights, Vec(0, 1.32, -0.135), (0.11, 0.125, 0.045), 4, 16)
    shell.ball(trunk_weights, Vec(0, 1.37, -0.175), (0.07, 0.018, 0.012), 4)
    for x in (-0.075, 0, 0.075):
        suit.ball(trunk_weights, Vec(x, 1.225, 0.118), (0.032, 0.052, 0.024), 4)


def shaft(start, end, radii):
    """Round rings from `start` to `end`, with bevelled ends."""
    rings = [(mix(start + 0.01, end - 0.01, i / (len(radii) - 1)), r, r) for i, r in enumerate(radii)]
    return [(start, radii[0] * 0.8, radii[0] * 0.8), *rings, (end, radii[-1] * 0.8, radii[-1] * 0.8)]


def arm(side, team, shell, suit):
    out = X * SIDES[side]
    upper, lower, hand = (side + part for part in ("UpperArm", "LowerArm", "Hand"))
    shoulder, elbow, wrist = (BONES[name].position for name in (upper, lower, hand))
    team.ball(upper, shoulder + out * 0.02, (0.088, 0.073, 0.076), sides=14)
    suit.tube(upper, shoulder, out, shaft(0.03, 0.29, (0.054, 0.057, 0.052, 0.043)))
    suit.ball(lower, elbow, [0.047] * 3)
    shell.tube(lower, elbow, out, shaft(0.03, 0.24, (0.049, 0.053, 0.045, 0.037)))
    suit.ball(hand, wrist, [0.032] * 3)
    suit.ball(hand, wrist + out * 0.06, (0.055, 0.02, 0.045), 3)
    for z in (-0.033, -0.011, 0.011, 0.033):
        suit.ball(hand, wrist + out * 0.112 + Vec(0, -0.022, z), (0.014, 0.036, 0.012), 3, 8)
    suit.ball(hand, wrist + out * 0.055 + Vec(0, -0.035, 0.04), (0.036, 0.022, 0.015), 2.5, 8)


def leg(side, team, shell, suit):
    upper, lower, foot, toes = (side + part for part in ("UpperLeg", "LowerLeg", "Foot", "Toes"))
    hip, knee, ankle = (BONES[name].position for name in (upper, lower, foot))
    suit.ball(upper, hip, [0.083] * 3)
    team.tube(upper, hip, Y * -1, shaft(0.03, 0.39, (0.086, 0.091, 0.085, 0.075, 0.065)))
    suit.ball(lower, knee, [0.062] * 3)
    suit.ball(lower, knee + Vec(0, -0.02, 0.045), (0.05, 0.065, 0.032), 2.6)
    shell.tube(lower, knee, Y * -1, shaft(0.04, 0.33, (0.06, 0.069, 0.063, 0.053, 0.048)))
    suit.tube(lower, knee, Y * -1, shaft(0.31, 0.45, (0.053, 0.048, 0.049)))

    def weights(point):
        share = ease((point[2] - 0.1) / 0.06)
        return {foot: 1 - share, toes: share}

    boot = [(-0.075, 0.03, 0.035), (-0.055, 0.048, 0.052), (0.02, 0.052, 0.058), (0.08, 0.055, 0.043)]
    boot += [(0.13, 0.056, 0.033), (0.18, 0.048, 0.029), (0.2, 0.028, 0.02)]
    suit.tube(weights, Vec(ankle[0], 0, 0), Z, [(*ring, ring[2]) for ring in boot], 3.2)


def build():
    surfaces = {material: Surface() for material in (TEAM, SHELL, SUIT, VISOR)}
    team, shell, suit, visor = surfaces.values()
    head(team, shell, suit, visor)
    trunk(team, shell, suit)
    for side in SIDES:
        arm(side, team, shell, suit)
        leg(side, team, shell, suit)
    return surfaces
