"""Whole-body clips for a guard's tasks and for getting about.

Baked hitboxes know only the stances, so each keeps the head near its place in the stance that the actor has meanwhile.
"""

from . import arms
from .pose import Pose
from .skeleton import BONES, HEAD_CENTRE, SIDES
from .space import Vec, X, Y, Z, ease, euler, keyed, mix, turn, wave
from .stances import CROUCHED_HEAD, MOVING_HEAD, STANDING_HEAD, plant, upright

# A hand or a foot rises this far in each cycle of the climb, which lasts a second.
CLIMB = 1.0
LADDER = 0.34


def at_ease(phase, nod=0.0, glance=0.0):
    pose = Pose()
    shift = wave(phase)
    pose.bend_spine((0, 0, 1, 1, 3 + nod / 2, nod), (3 * shift, 2 * shift, 0, -2 * shift, glance / 2, glance))
    pose.hang_from(STANDING_HEAD + Vec(0.012 * shift, 0.012, 0))
    plant(pose, "Left", Vec(0.13, 0, 0.02), 10)
    plant(pose, "Right", Vec(-0.13, 0, -0.05), -14)
    arms.hang(pose, 0)
    return pose


def talk(phase):
    pose = at_ease(phase, 5 * wave(4 * phase), 10 * wave(phase + 0.2))
    raised = {
        "Right": keyed(phase, (0, 0.6), (0.12, 1), (0.5, 1), (0.68, 0.15), (0.86, 0.15), (1, 0.6)),
        "Left": keyed(phase, (0, 0), (0.3, 0), (0.45, 0.9), (0.75, 0.9), (0.92, 0), (1, 0)),
    }
    for side, sign in SIDES.items():
        beat = Vec(0.05 * sign * wave(3 * phase), 0.04 * wave(6 * phase + sign / 8), 0)
        wrist = mix(Vec(0.25 * sign, 0.92, 0.08), Vec(0.25 * sign, 1.2, 0.28) + beat, raised[side])
        fingers = mix(Y * -1, Vec(0.35 * sign, 0.25, 1), raised[side])
        pose.place_hand(side, wrist, fingers, Vec(-sign, raised[side], 0), Vec(0.4 * sign, -0.5, -1))
    return pose


def drink(phase):
    sip = keyed(phase, (0, 0), (0.2, 0), (0.38, 1), (0.62, 1), (0.8, 0), (1, 0))
    tip = keyed(phase, (0, 0), (0.34, 0), (0.52, 1), (0.68, 0), (1, 0))
    pose = at_ease(phase, -16 * tip)
    mouth = pose.carry("Head", HEAD_CENTRE + Vec(0, -0.06, 0.125))
    wrist = mix(Vec(-0.16, 1.2, 0.25), mouth + Vec(-0.11, -0.07 + 0.05 * tip, 0.06), sip)
    cup = turn(X, -20 * sip - 35 * tip) * turn(Y, 25 + 45 * sip)
    pose.place_hand("Right", wrist, cup * Z, cup * X, Vec(-0.6, -1, -0.2))
    return pose


def sit(phase):
    """Forward on a seat 0.4 m high and 0.25 m behind the origin, with the forearms on the knees."""
    pose = Pose()
    glance = 16 * wave(phase)
    pose.bend_spine((12, 26, 34, 34, 18, 2), (0, 0, 0, 0, glance / 2, glance))
    pose.hang_from(CROUCHED_HEAD + Y * (0.1 + 0.003 * wave(2 * phase)))
    for side, sign in SIDES.items():
        plant(pose, side, Vec(0.19 * sign, 0, 0.14 + 0.03 * sign), 14 * sign)
        pose.place_hand(side, Vec(0.11 * sign, 0.62, 0.21), Vec(-0.5 * sign, -0.3, 1), Vec(-sign, -0.6, 0), Vec(sign, -1, -1))
    return pose


def rung(phase):
    """The height of a hand or a foot about its mean, and how far it is off the ladder. Holding on, it keeps pace with the rungs."""
    phase %= 1
    reach = CLIMB / 4
    if phase < 0.5:
        return mix(reach, -reach, phase * 2), 0.0
    return mix(-reach, reach, ease(phase * 2 - 1)), -0.08 * wave(phase)


def climb(phase):
    pose = Pose()
    pose.bend_spine((10, 10, 8, 4, -4, -12), (5 * wave(phase), 0, 0, -5 * wave(phase), 0, 0))
    pose.hang_from(STANDING_HEAD + Z * 0.04)
    for side, sign in SIDES.items():
        height, off = rung(phase + (1 + sign) / 4)
        pose.place_hand(side, Vec(0.21 * sign, 1.55 + height, LADDER - 0.05 - off), Vec(0, 1, 0.4), Z, Vec(sign, -1, -0.3))
        height, off = rung(phase + (1 - sign) / 4)
        pose.place_foot(side, Vec(0.13 * sign, 0.42 + height, LADDER - 0.16 - off), euler(8), Vec(0.6 * sign, 0.3, 1))
    return pose


def vault(time):
    """The left hand takes the weight, and the legs swing through on the right."""
    tuck = keyed(time, (0, 0), (0.3, 1), (0.65, 1), (1, 0.1))
    through = keyed(time, (0, -1), (0.2, -0.8), (0.75, 1), (1, 0.4))
    pose = upright(MOVING_HEAD, [angle * tuck for angle in (10, 20, 28, 28, 14, 0)], 25 * tuck, 10 * tuck)
    for bone, roll in (("Hips", -55), ("Spine", -45), ("Chest", -36), ("UpperChest", -26), ("Neck", -12)):
        pose.turns[bone] = turn(Z, roll * tuck) * pose.turns[bone]
    pose.hang_from(MOVING_HEAD + Vec(0.05, -0.12, 0) * tuck)
    for side, sign in SIDES.items():
        tucked = pose.hips + Vec(-0.42 + 0.04 * sign, -0.3 - 0.1 * sign, 0.3 * through + 0.12)
        ankle = mix(Vec(0.11 * sign, 0.1, 0.15 * through * sign), tucked, tuck)
        pose.place_foot(side, ankle, euler(25 * tuck, 0, -50 * tuck), Vec(0, 0.5, 1))
    pose.place_hand("Left", Vec(0.2, 0.95 - 0.12 * tuck, 0.08 - 0.28 * through), Vec(0.3, -0.2, 1), Y * -1, Vec(0.5, 0, -1))
    pose.place_hand("Right", mix(Vec(-0.28, 1.05, 0.2), Vec(-0.5, 1.55, 0.2), tuck), Vec(-1, 0.2, 0.5), Y * -1, Vec(-0.3, -1, -1))
    return pose


def mantle(time):
    """The hands stay on the ledge as the body rises past them, and then a knee comes up."""
    press = keyed(time, (0, 0), (0.55, 1), (0.75, 1), (1, 0.2))
    pose = upright(MOVING_HEAD + Vec(0, -0.14, 0.14) * press, [angle * press for angle in (30, 40, 46, 46, 24, 4)], 0, 0)
    ledge = keyed(time, (0, Vec(0, 1.85, 0.3)), (0.1, Vec(0, 1.8, 0.33)), (0.62, Vec(0, 0.8, 0.22)), (1, Vec(0, 0.95, 0.12)))
    knee = keyed(time, (0, 0.2), (0.3, 0.3), (0.62, 1), (1, 0))
    ankles = {"Left": Vec(0.13, 0.1 + 0.5 * knee, 0.05), "Right": Vec(-0.11, 0.1 + 0.16 * press, -0.38 * press)}
    for side, sign in SIDES.items():
        pose.place_hand(side, ledge + X * (0.28 * sign), Vec(0, 0.1, 1), Y * -1, Vec(sign, -0.2, -0.7))
        pose.place_foot(side, ankles[side], euler(30 * press), Vec(0.2 * sign, 0.3, 1))
    return pose


def slide(phase):
    """Leaning back on a folded leg, with the other ahead and the weapon ready."""
    pose = upright(CROUCHED_HEAD + Y * (-0.06 + 0.004 * wave(3 * phase)), (-38, -32, -22, -8, 4, 0), -20)
    pose.place_foot("Left", pose.hips + Vec(0.12, 0.1 - pose.hips[1], 0.76), euler(-45), Vec(0.1, 1, 0.3))
    pose.place_foot("Right", pose.hips + Vec(0, 0.09 - pose.hips[1], 0.08), euler(50, -60, -50), Vec(-0.7, 0, 1))
    arms.ready(pose)
    return pose


def stroke(phase, pitches):
    """A breaststroke with a flutter kick, along the line of the trunk."""
    pose = Pose()
    pose.bend_spine(pitches, (4 * wave(2 * phase), 0, 0, 0, 0, 0))
    pose.hang_from(MOVING_HEAD + Y * (0.015 * wave(phase)))
    path = [(0, Vec(-0.1, 0, 0.52)), (0.15, Vec(-0.08, 0, 0.53)), (0.42, Vec(0.3, -0.08, 0.32))]
    path += [(0.66, Vec(0.06, -0.22, 0.12)), (0.8, Vec(-0.1, -0.14, 0.24)), (1, Vec(-0.1, 0, 0.52))]
    wrist = keyed(phase, *path)
    hips = pose.turn_of("Hips")
    for side, sign in SIDES.items():
        shoulder = pose.carry(side + "UpperArm", BONES[side + "UpperArm"].position)
        fingers = Vec(wrist[0] * 2 * sign, 0, 1)
        pose.place_hand(side, shoulder + Vec(wrist[0] * sign, *wrist[1:]), fingers, Vec(0.4 * sign, -1, 0), Vec(sign, -0.3, -0.3))
        kick = wave(2 * phase + (1 + sign) / 4)
        ankle = pose.hips + hips * Vec(0.11 * sign, -0.86, 0.17 * kick - 0.08)
        pose.place_foot(side, ankle, hips * euler(60 - 12 * kick), hips * Z)
    return pose


def swim(phase):
    return stroke(phase, (62, 60, 54, 46, 24, 0))


def dive(phase):
    return stroke(phase, (88, 88, 84, 78, 55, 25))
