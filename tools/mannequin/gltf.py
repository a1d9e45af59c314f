"""Writes the skeleton, with a skin or with clips, as binary glTF."""

import json
import struct

from .skeleton import BONES, local_rest
from .space import X, Y, Z

NAMES = list(BONES)
COMPONENTS = {"f": 5126, "H": 5123, "B": 5121}
SHAPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
KEYS_PER_SECOND = 60


class Buffer:
    def __init__(self):
        self.data, self.views, self.accessors, self.known = bytearray(), [], [], {}

    def add(self, rows, code="f"):
        """Returns the index of an accessor for rows of numbers."""
        rows = [[round(value, 6) + 0 for value in row] for row in rows]
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        key = (packed, code, len(rows))
        if key not in self.known:
            self.known[key] = len(self.accessors)
            accessor = {"bufferView": len(self.views), "componentType": COMPONENTS[code], "count": len(rows)}
            accessor["type"] = SHAPES[len(rows[0])]
            if len(rows[0]) <= 3:
                accessor |= {"min": list(map(min, zip(*rows))), "max": list(map(max, zip(*rows)))}
            self.accessors.append(accessor)
            self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
            self.data += packed + bytes(-len(packed) % 4)
        return self.known[key]


def joint(name):
    position, rotation = ([round(value, 7) for value in part] for part in local_rest(name))
    children = [NAMES.index(child) for child, bone in BONES.items() if bone.parent == name]
    return {"name": name, "translation": position, "rotation": rotation} | ({"children": children} if children else {})


def inverse_bind(bone):
    undo = bone.rotation.inverse()
    return [*(undo * X), 0, *(undo * Y), 0, *(undo * Z), 0, *(undo * (bone.position * -1)), 1]


def material(source):
    linear = [round(((value + 0.055) / 1.055) ** 2.4, 4) for value in source.srgb]
    factors = {"baseColorFactor": [*linear, 1], "metallicFactor": 0, "roughnessFactor": source.roughness}
    return {"name": source.name, "pbrMetallicRoughness": factors}


def primitive(buffer, index, surface, names=NAMES):
    def four(values):
        return [*values, 0, 0, 0][:4]

    weights = [{bone: share for bone, share in skin.items() if share > 0} for skin in surface.weights]
    attributes = {
        "POSITION": buffer.add(surface.points),
        "NORMAL": buffer.add(surface.normals()),
        "JOINTS_0": buffer.add([four(map(names.index, skin)) for skin in weights], "B"),
        "WEIGHTS_0": buffer.add([four(skin.values()) for skin in weights]),
    }
    indices = buffer.add([[corner] for triangle in surface.triangles for corner in triangle], "H")
    return {"attributes": attributes, "indices": indices, "material": index}


def without_flips(rotations):
    result = [rotations[0]]
    for rotation in rotations[1:]:
        flipped = sum(a * b for a, b in zip(result[-1], rotation)) < 0
        result.append([-value for value in rotation] if flipped else rotation)
    return result


def animation(buffer, clip):
    count = round(clip.seconds * KEYS_PER_SECOND / (6 if clip.seconds > 1 else 1))
    poses = [clip.pose_at(i / count) for i in range(count + 1)]
    times = buffer.add([[clip.seconds * i / count] for i in range(count + 1)])
    tracks = [("Root", "translation", [pose.root for pose in poses])]
    tracks.append(("Hips", "translation", [pose.hips for pose in poses]))
    tracks += [(name, "rotation", without_flips([pose.local_rotation(name) for pose in poses])) for name in NAMES[1:]]
    return {
        "name": clip.name,
        "samplers": [{"input": times, "output": buffer.add(values)} for _, _, values in tracks],
        "channels": [
            {"sampler": i, "target": {"node": NAMES.index(name), "path": path}}
            for i, (name, path, _) in enumerate(tracks)
        ],
    }


def write(path, surfaces=None, clips=None):
    buffer = Buffer()
    binds = buffer.add([inverse_bind(bone) for bone in BONES.values()])
    document = {
        "asset": {"version": "2.0", "generator": "tools/make_mannequin.py"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [joint(name) for name in NAMES],
        "skins": [{"joints": list(range(len(NAMES))), "skeleton": 0, "inverseBindMatrices": binds}],
    }
    if surfaces:
        document["scenes"][0]["nodes"].append(len(NAMES))
        document["nodes"].append({"name": "Body", "mesh": 0, "skin": 0})
        document["materials"] = [material(source) for source in surfaces]
        document["meshes"] = [{"primitives": [primitive(buffer, *entry) for entry in enumerate(surfaces.values())]}]
    if clips:
        document["animations"] = [animation(buffer, clip) for clip in clips]
    save(path, document, buffer)


def save(path, document, buffer):
    document |= {"accessors": buffer.accessors, "bufferViews": buffer.views}
    document["buffers"] = [{"byteLength": len(buffer.data)}]
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
