"""The bones, with the names and rest orientations of Godot's SkeletonProfileHumanoid."""

from typing import NamedTuple

from .space import Quat, Vec, X, Y, Z, frame

SIDES = {"Left": 1, "Right": -1}
SPINE = ("Hips", "Spine", "Chest", "UpperChest", "Neck", "Head")
HEAD_CENTRE, HEAD_RADIUS = Vec(0, 1.675, 0), 0.125
ANKLE_HEIGHT = 0.08


class Bone(NamedTuple):
    """At rest, in the model's space."""

    parent: str
    position: Vec
    rotation: Quat


def _bones():
    bones = {"Root": Bone("", Vec(), Quat())}
    # Godot scales retargeted positions by the height of the hips. At 1 m, clips stay in metres.
    for name, parent, height in zip(SPINE, ("Root", *SPINE), (1.0, 1.08, 1.19, 1.31, 1.48, 1.56)):
        bones[name] = Bone(parent, Y * height, Quat())
    for side, sign in SIDES.items():
        out = X * sign
        arm = [
            ("Shoulder", (0.05, 1.43, 0), out, Y),
            ("UpperArm", (0.19, 1.43, 0), out, Y * -1),
            ("LowerArm", (0.48, 1.43, 0), out, Z),
            ("Hand", (0.74, 1.43, 0), out, Y * -1),
        ]
        leg = [
            ("UpperLeg", (0.095, 0.94, 0), Y * -1, Z),
            ("LowerLeg", (0.095, 0.51, 0), Y * -1, Z * -1),
            ("Foot", (0.095, ANKLE_HEIGHT, 0), Z, Y),
            ("Toes", (0.095, 0.03, 0.13), Z, Y * -1),
        ]
        for parent, limb in (("UpperChest", arm), ("Hips", leg)):
            for part, (x, y, z), along, toward in limb:
                bones[side + part] = Bone(parent, Vec(x * sign, y, z), frame(along, toward))
                parent = side + part
    return bones


BONES = _bones()


def local_rest(name):
    """A bone's position and rotation in its parent's space."""
    bone = BONES[name]
    parent = BONES[bone.parent or name]
    undo = parent.rotation.inverse()
    return undo * (bone.position - parent.position), undo * bone.rotation
