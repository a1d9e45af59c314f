"""Vectors, rotations and easing."""

import math


class Vec(tuple):
    def __new__(cls, x=0.0, y=0.0, z=0.0):
        return super().__new__(cls, (x, y, z))

    def __add__(self, other):
        return Vec(*(a + b for a, b in zip(self, other)))

    def __sub__(self, other):
        return Vec(*(a - b for a, b in zip(self, other)))

    def __mul__(self, scale):
        return Vec(*(a * scale for a in self))

    def dot(self, other):
        return sum(a * b for a, b in zip(self, other))

    def cross(self, other):
        (a, b, c), (x, y, z) = self, other
        return Vec(b * z - c * y, c * x - a * z, a * y - b * x)

    def length(self):
        return math.hypot(*self)

    def unit(self):
        return self * (1 / self.length())

    def across(self, axis):
        """The direction of what is left of it at right angles to a unit axis."""
        return (self - axis * self.dot(axis)).unit()


X, Y, Z = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


class Quat(tuple):
    def __new__(cls, x=0.0, y=0.0, z=0.0, w=1.0):
        size = math.hypot(x, y, z, w)
        return super().__new__(cls, (x / size, y / size, z / size, w / size))

    def __mul__(self, other):
        v, w = Vec(*self[:3]), self[3]
        if isinstance(other, Vec):
            return other + v.cross(v.cross(other) + other * w) * 2
        u = Vec(*other[:3])
        return Quat(*(u * w + v * other[3] + v.cross(u)), w * other[3] - v.dot(u))

    def inverse(self):
        return Quat(*self[:3], -self[3])


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return Quat(*(axis * math.sin(half)), math.cos(half))


def euler(pitch=0.0, yaw=0.0, roll=0.0):
    """Positive angles tip forward, turn left and tip to the right."""
    return turn(Y, yaw) * turn(X, pitch) * turn(Z, roll)


def frame(along, toward):
    """Takes +Y to `along`, and +Z as near to `toward` as it can."""
    y = along.unit()
    z = toward.across(y)
    x = y.cross(z)
    candidates = [
        (1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]),
        (x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]),
        (z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]),
        (y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]),
    ]
    return Quat(*max(candidates, key=lambda parts: math.hypot(*parts)))


def mix(a, b, share):
    return a + (b - a) * share


def ease(share):
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def keyed(time, *keys):
    """Eases through (time, value) pairs."""
    for (start, a), (end, b) in zip(keys, keys[1:]):
        if time <= end:
            return mix(a, b, ease((time - start) / (end - start)))
    return keys[-1][1]


def wave(phase):
    return math.sin(phase * math.tau)
