#!/usr/bin/env python3
"""Builds the rigged models that the tests retarget. Needs only Python.

They are as unlike the mannequin, and each other, as the models that games bring.
"""

import sys
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True

from mannequin import gltf  # noqa: E402
from mannequin.body import SHELL, TEAM, Surface  # noqa: E402
from mannequin.space import Quat, Vec, X, Y, Z, euler, frame, turn  # noqa: E402

FOLDER = Path(__file__).resolve().parent.parent / "tests/demo/models"


class Bone(NamedTuple):
    """In metres, with Y up and facing +Z. One with no girth moves no vertex."""

    name: str
    parent: str
    start: Vec
    end: Vec
    girth: float = 0.0


def chain(parent, names, points, girths):
    parents = [parent, *names]
    return [Bone(*each) for each in zip(names, parents, points, points[1:], girths)]


def stubby():
    """2.3 m tall, with a huge head, short limbs, wrist bones and a rig's controls, and no shoulders, neck or toes."""
    bones = [Bone("root", "", Vec(), Y * 0.2)]
    heights = [Y * height for height in (0.45, 0.68, 1.0, 1.3, 2.3)]
    bones += chain("root", ["hips", "spine", "chest", "head"], heights, (0.33, 0.36, 0.3, 0.5))
    for side, sign in (("l", 1), ("r", -1)):
        arm = [Vec(x * sign, 1.14, 0) for x in (0.27, 0.5, 0.72, 0.78, 0.95)]
        names = [f"{part}.{side}" for part in ("upperarm", "lowerarm", "wrist", "hand")]
        bones += chain("chest", names, arm, (0.1, 0.09, 0.07, 0.09))
        leg = [Vec(0.18 * sign, y, z) for y, z in ((0.55, 0), (0.33, 0.02), (0.12, 0), (0.12, 0.28))]
        names = [f"{part}.{side}" for part in ("upperleg", "lowerleg", "foot")]
        bones += chain("hips", names, leg, (0.13, 0.11, 0.12))
        bones.append(Bone(f"handIK.{side}", "root", arm[3], arm[4]))
        bones.append(Bone(f"IK-foot.{side}", "root", leg[2], leg[3]))
    return bones


def lanky():
    """1.6 m tall and in an A-pose, with its feet apart and its elbows bent."""
    heights = [Y * height for height in (0.92, 1.0, 1.1, 1.2, 1.34, 1.4, 1.6)]
    names = ["mixamorig:" + part for part in ("Hips", "Spine", "Spine1", "Spine2", "Neck", "Head")]
    bones = chain("", names, heights, (0.12, 0.1, 0.11, 0.13, 0.04, 0.1))
    for side, sign in (("Left", 1), ("Right", -1)):
        arm = [(0.04, 1.3, 0), (0.15, 1.29, 0), (0.33, 1.1, -0.02), (0.49, 0.93, 0.04), (0.55, 0.87, 0.06), (0.6, 0.82, 0.08)]
        leg = [(0.08, 0.87, 0), (0.13, 0.46, 0.01), (0.18, 0.05, 0), (0.18, 0.04, 0.12), (0.18, 0.04, 0.19)]
        for parent, points, parts, girths in (
            (names[3], arm, ("Shoulder", "Arm", "ForeArm", "Hand", "HandIndex1"), (0.05, 0.045, 0.04, 0.035, 0.02)),
            (names[0], leg, ("UpLeg", "Leg", "Foot", "ToeBase"), (0.07, 0.05, 0.04, 0.04)),
        ):
            limb = [f"mixamorig:{side}{part}" for part in parts]
            bones += chain(parent, limb, [Vec(x * sign, y, z) for x, y, z in points], girths)
    return bones


def skin_of(bones):
    surface = Surface()
    for bone in (bone for bone in bones if bone.girth):
        line = bone.end - bone.start
        if bone.name.lower().endswith("head"):
            surface.ball(bone.name, bone.start + line * 0.5, [bone.girth] * 3, sides=16)
        else:
            rings = [(distance, bone.girth, bone.girth) for distance in (0, line.length())]
            surface.tube(bone.name, bone.start, line.unit(), rings, sides=8)
    return surface


def write(name, bones, axes=Quat(), space=Quat(), unit=1.0, rest_turns={}, props={}):
    """`axes` turns each bone from having Y along it. The file is in `space` and in `unit`s, under a node that undoes both.

    `rest_turns` makes the rest pose differ from the pose that the skin is bound in. `props` hang from bones.
    """
    buffer, names = gltf.Buffer(), [bone.name for bone in bones]
    places = {bone.name: space * bone.start * (1 / unit) for bone in bones} | {"": Vec()}
    turns = {bone.name: space * frame(bone.end - bone.start, Vec(0.3, 0.2, 1)) * axes for bone in bones} | {"": Quat()}
    nodes, binds = [], []
    for bone in bones:
        undo = turns[bone.parent].inverse()
        rotation = undo * turns[bone.name] * rest_turns.get(bone.name, Quat())
        nodes.append({"name": bone.name, "translation": undo * (places[bone.name] - places[bone.parent]), "rotation": rotation})
        if bone.parent:
            nodes[names.index(bone.parent)].setdefault("children", []).append(len(nodes) - 1)
        undo = turns[bone.name].inverse()
        binds.append([*(undo * X), 0, *(undo * Y), 0, *(undo * Z), 0, *(undo * (places[bone.name] * -1)), 1])
    surface = skin_of(bones)
    surface.points = [space * point * (1 / unit) for point in surface.points]
    meshes = [{"primitives": [gltf.primitive(buffer, 0, surface, names)]}]
    for prop, (bone, offset, radii) in props.items():
        shape = Surface()
        shape.ball(bone, Vec(), radii)
        primitive = gltf.primitive(buffer, 1, shape, names)
        del primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]
        nodes[names.index(bone)].setdefault("children", []).append(len(nodes))
        nodes.append({"name": prop, "mesh": len(meshes), "translation": offset})
        meshes.append({"primitives": [primitive]})
    nodes.append({"name": "Skin", "mesh": 0, "skin": 0})
    nodes.append({"name": "Armature", "children": [0, len(nodes) - 1], "rotation": space.inverse(), "scale": [unit] * 3})
    spin = {"input": buffer.add([[0], [1]]), "output": buffer.add([Quat(), turn(Y, 90)])}
    document = {
        "asset": {"version": "2.0", "generator": "tools/make_stand_ins.py"},
        "scene": 0,
        "scenes": [{"nodes": [len(nodes) - 1]}],
        "nodes": nodes,
        "skins": [{"joints": list(range(len(bones))), "inverseBindMatrices": buffer.add(binds)}],
        "materials": [gltf.material(TEAM), gltf.material(SHELL)],
        "meshes": meshes,
        "animations": [{"name": "spin", "samplers": [spin], "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],
    }
    gltf.save(FOLDER / f"{name}.glb", document, buffer)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    props = {"Knife": ("hand.r", Y * 0.1, (0.03, 0.03, 0.3)), "Hat": ("head", Y * 0.95, (0.3, 0.08, 0.3))}
    write("stubby", stubby(), props=props)
    slouch = {"mixamorig:Spine": euler(20, 10), "mixamorig:LeftArm": euler(0, 40, 30), "mixamorig:RightLeg": euler(0, 50)}
    write("lanky", lanky(), axes=turn(Z, 90), space=turn(X, -90), unit=0.01, rest_turns=slouch)
