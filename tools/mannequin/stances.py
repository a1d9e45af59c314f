"""Whole-body poses, still and moving.

Baked hitboxes know one place for the head when still and one when moving, so each pose hangs the
body from that place. Within a stance the upper chest keeps its angle, so that any hold fits it.
"""

import math

from . import arms
from .pose import Pose
from .skeleton import ANKLE_HEIGHT, SIDES
from .space import Vec, X, Y, Z, ease, euler, keyed, mix, turn, wave

STANDING_HEAD, MOVING_HEAD = Vec(0, 1.65, 0), Vec(0, 1.61, 0.03)
CROUCHED_HEAD, PRONE_HEAD = Vec(0, 1.05, 0), Vec(0, 0.42, 0)
STANDING_SPINE, MOVING_SPINE = (2, 2, 3, 5, 8, 0), (9, 9, 7, 5, 8, 0)
CROUCHED_SPINE, SPRINTING_SPINE = (28, 36, 36, 26, 18, 0), (14, 17, 18, 16, 10, 0)
STALKING_HEAD, STALKING_SPINE = Vec(0, 1.1, 0.1), (56, 62, 54, 26, 12, 0)
BLADE = -34
# Every stride takes this long, so that any two blend in step.
CYCLE = 0.7


def upright(head, pitches, hips_twist, chest_twist=BLADE):
    pose = Pose()
    twists = [mix(hips_twist, chest_twist, i / 3) for i in range(4)]
    pose.bend_spine(pitches, [*twists, chest_twist / 2, 0])
    pose.hang_from(head)
    return pose


def plant(pose, side, place, yaw, heel=0.0):
    """A foot over `place`, rolled `heel` degrees onto its ball, or back onto its heel."""
    facing, rotation = euler(0, yaw), euler(heel, yaw)
    pivot = Vec(0, 0.03, 0.13) if heel > 0 else Vec(0, 0, -0.06)
    ankle = place + facing * pivot + rotation * (Y * ANKLE_HEIGHT - pivot)
    pose.place_foot(side, ankle, rotation, facing * Vec(0.08 * SIDES[side], 0.25, 1))
    pose.turns[side + "Toes"] = euler(heel * ease(place[1] / 0.1) if heel > 0 else heel, yaw)


def stand(phase=0.0):
    pose = upright(STANDING_HEAD + Y * (0.003 * wave(phase)), STANDING_SPINE, -24 + 1.5 * wave(phase))
    plant(pose, "Left", Vec(0.13, 0, 0.09), -8)
    plant(pose, "Right", Vec(-0.14, 0, -0.2), -42)
    arms.ready(pose, wave(phase))
    return pose


def kneel(phase=0.0):
    pose = upright(CROUCHED_HEAD + Y * (0.003 * wave(phase)), CROUCHED_SPINE, -18)
    plant(pose, "Left", Vec(0.16, 0, 0.02), 0)
    plant(pose, "Right", Vec(-0.1, 0, -0.6), -15, 65)
    arms.ready(pose, wave(phase))
    return pose


def step(phase, speed, contact, lift):
    """A foot's travel, height and roll. For a share `contact` of the cycle it keeps pace with the floor."""
    reach = speed * CYCLE * contact / 2
    if phase < contact:
        share = phase / contact
        return mix(reach, -reach, share), 0.0, keyed(share, (0, -12), (0.2, 0), (0.5, 0), (1, 42))
    share = (phase - contact) / (1 - contact)
    follow_through = min(speed * CYCLE * (1 - contact), 2.2) * share * (1 - share) * (1 - 2 * share)
    height = lift * math.sin(math.pi * share**0.75)
    return mix(-reach, reach, ease(share)) - follow_through * 0.6, height, keyed(share, (0, 42), (0.25, 55), (1, -12))


def stride(phase, heading, speed, contact, lift, head=MOVING_HEAD, spine=MOVING_SPINE, lead=0.0, sprinting=False):
    """Travel `heading` degrees left of forward. The hips open to the right for either side."""
    direction = euler(0, heading) * Z
    facing = -8 - 42 * abs(direction[0]) if direction[0] * direction[2] < 0.1 else 15
    swing = wave(phase + 0.25)
    bounce = wave(2 * (phase - contact / 2) - 0.25) * (-0.008 if contact >= 0.5 else 0.012)
    pose = upright(head + Y * bounce, spine, facing - 7 * swing * direction[2], 9 * swing - 8 if sprinting else BLADE)
    forward = direction.dot(euler(0, facing) * Z)
    for side, sign in SIDES.items():
        travel, height, heel = step((phase + (1 - sign) / 4) % 1, speed, contact, lift)
        if forward < 0:
            heel = 15 + 25 * travel / (speed * CYCLE * contact / 2) * forward
        lane = Vec(pose.hips[0], 0, pose.hips[2]) + euler(0, facing) * Vec(0.1 * sign, 0, -0.05) + Z * lead
        plant(pose, side, lane + direction * travel + Y * height, facing + 4 * sign, heel)
    if sprinting:
        arms.carry(pose, phase)
    else:
        arms.ready(pose, wave(2 * phase))
    return pose


def lie(phase=0.0, crawl=0.0):
    """Prone. With `crawl` at 1, each knee in turn draws up and pushes."""
    pose = Pose()
    swing = wave(phase) * crawl
    pose.bend_spine((88, 87, 78, 66, 45, 8), (12 * swing, 8 * swing, -4, -8, -4, 0))
    pose.turns["Hips"] = turn(Y, -10 * swing) * pose.turns["Hips"]
    pose.hang_from(PRONE_HEAD + Y * (0.002 * wave(phase)))
    for side, sign in SIDES.items():
        drawn = (0.5 + 0.5 * swing * sign) * 0.42 if crawl else 0.04 + 0.04 * -sign
        ankle = Vec(pose.hips[0] + 0.25 * sign, 0.1, pose.hips[2] - 0.89 + drawn)
        pose.place_foot(side, ankle, turn(X, 105) * turn(Y, 60 * sign), Vec(sign, -0.2, 0))
    if crawl:
        arms.hold(pose, arms.READY + Vec(0.04 + 0.03 * swing, 0, -0.06 * swing), Vec(0, 20 - 10 * swing, 0))
    else:
        arms.ready(pose, wave(phase))
    return pose


def fall(phase):
    pose = upright(STANDING_HEAD, STANDING_SPINE, -18)
    plant(pose, "Left", Vec(0.12, 0.26 + 0.02 * wave(phase), 0.14), -5, 15)
    plant(pose, "Right", Vec(-0.13, 0.14 - 0.02 * wave(phase), -0.28), -25, 45)
    arms.ready(pose)
    return pose


def dodge(time, sign):
    """A 1.5 m hop to the left (1) or the right (-1), with its travel on the root."""
    distance = 1.5 * sign
    root = X * (distance * ease(time))
    pose = upright(MOVING_HEAD, MOVING_SPINE, -20)
    pose.turns["Hips"] = turn(Z, -9 * sign * wave(time)) * pose.turns["Hips"]
    pose.hang_from(MOVING_HEAD)
    pose.root = root
    for side, place, yaw in (("Left", Vec(0.13, 0, 0.05), -8), ("Right", Vec(-0.14, 0, -0.17), -35)):
        start, end = (0.04, 0.72) if SIDES[side] == sign else (0.25, 0.96)
        share = min(max((time - start) / (end - start), 0), 1)
        hop = math.sin(math.pi * share)
        plant(pose, side, place + X * (distance * ease(share)) - root + Y * (0.16 * hop), yaw, 25 * hop)
    arms.ready(pose)
    return pose
