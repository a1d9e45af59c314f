#!/usr/bin/env python3
"""Builds the skinned mannequin and its clips. Needs only Python.

Afterwards, import the project and run tools/bake_hitboxes.gd.
"""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

from mannequin import body, clips, gltf  # noqa: E402

FOLDER = Path(__file__).resolve().parent.parent / "addons/flank/art/mannequin"

if __name__ == "__main__":
    gltf.write(FOLDER / "mannequin.glb", surfaces=body.build())
    gltf.write(FOLDER / "clips.glb", clips=clips.build())
