"""Poses the skeleton from where its head, hands and feet should be."""

import math

from .skeleton import BONES, HEAD_CENTRE, SIDES, SPINE
from .space import Quat, Vec, X, Y, Z, frame, turn


class Pose:
    """Each bone's turn away from its rest, in the model's space. Unset bones follow their parent."""

    def __init__(self):
        self.turns = {"Root": Quat()}
        self.hips = BONES["Hips"].position
        self.root = Vec()

    def turn_of(self, name):
        return self.turns.get(name) or self.turn_of(BONES[name].parent)

    def carry(self, name, point):
        """Where a point of the rest pose goes with a bone."""
        bone = BONES[name]
        origin = self.hips if name == "Hips" else self.carry(bone.parent, bone.position)
        return origin + self.turn_of(name) * (point - bone.position)

    def local_rotation(self, name):
        bone = BONES[name]
        parent = self.turn_of(bone.parent) * BONES[bone.parent].rotation
        return parent.inverse() * self.turn_of(name) * bone.rotation

    def bend_spine(self, pitches, twists):
        for name, pitch, twist in zip(SPINE, pitches, twists):
            self.turns[name] = turn(X, pitch) * turn(Y, twist)

    def hang_from(self, head):
        """Moves the hips so that the centre of the head is at a point."""
        self.hips += head - self.carry("Head", HEAD_CENTRE)

    def place_foot(self, side, ankle, rotation, knee):
        self._reach([side + part for part in ("UpperLeg", "LowerLeg", "Foot")], ankle, knee, Z)
        self.turns[side + "Foot"] = rotation

    def place_hand(self, side, wrist, fingers, palm, elbow):
        self._reach([side + part for part in ("UpperArm", "LowerArm", "Hand")], wrist, elbow, Z * -1)
        self.turns[side + "Hand"] = frame(fingers, palm) * frame(X * SIDES[side], Y * -1).inverse()

    def _reach(self, chain, target, pole, rest_pole):
        """Two-bone IK. The middle joint points toward `pole`, as it does to `rest_pole` at rest."""
        top, middle, end = (BONES[name].position for name in chain)
        upper, lower = (middle - top).length(), (end - middle).length()
        start = self.carry(BONES[chain[0]].parent, top)
        line = (target - start).unit()
        span = min((target - start).length(), (upper + lower) * 0.998)
        along = (span**2 + upper**2 - lower**2) / (2 * span)
        joint = line * along + pole.across(line) * math.sqrt(upper**2 - along**2)
        rest = frame(middle - top, (middle - top).cross(rest_pole)).inverse()
        hinge = line.cross(pole)
        self.turns[chain[0]] = frame(joint, hinge) * rest
        self.turns[chain[1]] = frame(line * span - joint, hinge) * rest
