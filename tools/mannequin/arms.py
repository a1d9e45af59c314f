"""Ways to hold a weapon. Each is placed from the centre of the head, so that it suits any stance.

Points on a weapon are measured from its origin, which is on its bore above the grip.
"""

from .skeleton import BONES, HEAD_CENTRE, SIDES
from .space import Vec, X, Y, Z, euler, keyed, wave

# The Grip node of character.tscn undoes this offset.
RIGHT_WRIST = Vec(-0.03, -0.09, -0.1)
FOREGRIP = Vec(0.055, -0.06, 0.2)
MAGAZINE = Vec(0.05, -0.17, 0.06)
READY = Vec(-0.13, -0.3, 0.23)


def hold(pose, place, angles=Vec(), left=FOREGRIP, palm=Vec(-0.3, 1, 0), fingers=Vec(-0.7, 0.2, 0.7)):
    head = pose.carry("Head", HEAD_CENTRE)
    lying = head[1] < 0.6
    if lying:
        place = Vec(place[0], -0.13 + (place[1] + 0.13) * 0.25, place[2] + 0.02)
        angles = Vec(min(angles[0], 0), angles[1], angles[2])
    origin, rotation = head + place, euler(*angles)
    spread = 1.2 if lying else 0.45
    pose.place_hand("Right", origin + rotation * RIGHT_WRIST, rotation * Z, rotation * X, Vec(-spread - 0.2, -1, -0.2))
    wrist = origin + rotation * left
    wrist += Y * max(0.06 - wrist[1], 0)
    pose.place_hand("Left", wrist, rotation * fingers, rotation * palm, Vec(spread, -1, 0))


def ready(pose, sway=0.0):
    hold(pose, READY + Y * (0.006 * sway), Vec(5 + sway, 2, 0))


def aim(pose, _time):
    hold(pose, Vec(-0.115, -0.125, 0.25))


def pistol(pose, _time):
    hold(pose, Vec(-0.07, -0.12, 0.48), left=Vec(0.055, -0.115, -0.085), palm=X * -1, fingers=Vec(-0.1, 0, 1))


def lower(pose, _time):
    hold(pose, Vec(-0.08, -0.4, 0.26), Vec(35, 40, 0))


def carry(pose, phase):
    """Across the chest, swinging with the stride."""
    swing = wave(phase + 0.25)
    hold(pose, Vec(-0.06 + 0.05 * swing, -0.36 + 0.012 * wave(2 * phase), 0.2), Vec(-22, 58 + 8 * swing, 0))


def reload(pose, time):
    """Pulls the magazine, fetches another from the belt, seats it and works the bolt."""
    tilt = keyed(time, (0, 0), (0.14, 1), (0.86, 1), (1, 0))
    jolt = keyed(time, (0.62, 0), (0.67, 1), (0.75, 0))
    pulled, belt, bolt = MAGAZINE + Vec(0.03, -0.13, 0), Vec(0.12, -0.4, -0.22), Vec(0.07, -0.02, 0.02)
    path = [(0, FOREGRIP), (0.14, MAGAZINE), (0.24, pulled), (0.38, belt), (0.45, belt), (0.58, pulled)]
    path += [(0.66, MAGAZINE), (0.7, MAGAZINE), (0.79, bolt), (0.85, bolt - Z * 0.07), (1, FOREGRIP)]
    place = READY + Vec(0.04, 0.02, 0.03) * tilt + Y * (0.02 * jolt)
    angles = Vec(5, 2, 0) + Vec(-27 - 4 * jolt, 22, 22) * tilt
    hold(pose, place, angles, keyed(time, *path), Vec(-0.3 - tilt, 1 - tilt, 0), Vec(-0.7 + 0.6 * tilt, 0.2, 0.7))


def strike(pose, time):
    """Swings the butt round into whoever is ahead. It lands three eighths of the way through."""
    swing = keyed(time, (0, 0), (0.12, -0.15), (0.375, 1), (0.5, 1), (1, 0))
    hold(pose, READY + Vec(0.13, 0.14, 0.17) * swing, Vec(5, 2, 0) + Vec(-12, 112, 0) * swing)


def free(pose, wrist_of, fingers, palm, elbow):
    """Empty hands. Each wrist is placed from its shoulder, and x points outwards."""
    for side, sign in SIDES.items():
        mirrored = [Vec(v[0] * sign, v[1], v[2]) for v in (wrist_of(sign), fingers, palm, elbow)]
        shoulder = pose.carry(side + "UpperArm", BONES[side + "UpperArm"].position)
        chest = pose.turn_of("UpperChest")
        pose.place_hand(side, shoulder + chest * mirrored[0], *(chest * v for v in mirrored[1:]))


def hang(pose, time, swing=0.0):
    free(pose, lambda sign: Vec(0.06, -0.52 + swing * 0.3, 0.08 - swing * sign * wave(time + 0.25)), Y * -1, X * -1, Z * -1)


def stroll(pose, time):
    hang(pose, time, 0.2)


def grapple(pose, time):
    free(pose, lambda sign: Vec(-0.1, 0.02 + 0.06 * sign, 0.42 + 0.04 * wave(time)), X * -1, Z * -1, Vec(1, -0.4, 0))


def struggle(pose, time):
    free(pose, lambda sign: Vec(-0.08, 0.04 + 0.07 * sign * wave(time), 0.17), Y, Z * -1, Vec(1, -1, 0.3))


def tow(pose, _time):
    free(pose, lambda _: Vec(0, -0.45, -0.28), Y * -1, X * -1, Vec(0.3, 0, -1))
