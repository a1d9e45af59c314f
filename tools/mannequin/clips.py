"""The list of clips."""

from functools import partial
from typing import Callable, NamedTuple

from . import activities, arms, stances
from .pose import Pose
from .space import keyed
from .stances import CYCLE, stride

HEADINGS = {"forward": 0, "left": 90, "back": 180, "right": -90}
DIAGONALS = {"forward_left": 45, "back_left": 135, "back_right": -135, "forward_right": -45}


class Clip(NamedTuple):
    """Godot loops a clip whose name ends in -loop, and drops that ending."""

    name: str
    seconds: float
    pose_at: Callable[[float], Pose]


def holding(stance, hold, time):
    pose = stance()
    hold(pose, time)
    return pose


def jolt(pitches, twists, peak, time):
    """Starts from the rest pose, to be added to any other. The neck keeps the head in place."""
    amount = keyed(time, (0, 0), (peak, 1), (1, 0))
    pose = Pose()
    pose.bend_spine([angle * amount for angle in pitches], [angle * amount for angle in twists])
    return pose


def build():
    crouched = {"head": stances.STALKING_HEAD, "spine": stances.STALKING_SPINE, "lead": 0.14}
    sprinting = {"spine": stances.SPRINTING_SPINE, "sprinting": True}
    clips = [
        Clip("idle-loop", 2.0, stances.stand),
        Clip("crouch_idle-loop", 2.0, stances.kneel),
        Clip("prone_idle-loop", 2.0, stances.lie),
        Clip("crawl-loop", CYCLE, partial(stances.lie, crawl=1)),
        Clip("sprint-loop", CYCLE, partial(stride, heading=0, speed=7.0, contact=0.18, lift=0.36, **sprinting)),
        Clip("air-loop", 1.0, stances.fall),
        Clip("dodge_left", 0.5, partial(stances.dodge, sign=1)),
        Clip("dodge_right", 0.5, partial(stances.dodge, sign=-1)),
        Clip("fire", 0.2, partial(jolt, (0, 0, 0, -4, 3, 3), (0, 0, 0, -3, 0, 0), 0.17)),
        Clip("hit", 0.4, partial(jolt, (0, -8, -6, 7, 4, -3), (0, 0, 2, 11, 3, -10), 0.2)),
        Clip("sit-loop", 6.0, activities.sit),
        Clip("talk-loop", 5.0, activities.talk),
        Clip("drink-loop", 5.0, activities.drink),
        Clip("climb-loop", 1.0, activities.climb),
        Clip("vault", 0.55, activities.vault),
        Clip("mantle", 0.8, activities.mantle),
        Clip("slide-loop", 0.5, activities.slide),
        Clip("swim-loop", 1.4, activities.swim),
        Clip("dive-loop", 1.6, activities.dive),
    ]
    for gait, headings, style in (
        ("walk", HEADINGS, {"speed": 2.2, "contact": 0.5, "lift": 0.07}),
        ("run", HEADINGS | DIAGONALS, {"speed": 4.6, "contact": 0.26, "lift": 0.24}),
        ("crouch", HEADINGS | DIAGONALS, {"speed": 3.22, "contact": 0.32, "lift": 0.05, **crouched}),
    ):
        for name, heading in headings.items():
            clips.append(Clip(f"{gait}_{name}-loop", CYCLE, partial(stride, heading=heading, **style)))
    for prefix, stance in (("", stances.stand), ("crouch_", stances.kneel), ("prone_", stances.lie)):
        for hold, seconds in ((arms.aim, 0.1), (arms.pistol, 0.1), (arms.lower, 0.1), (arms.reload, 1.0), (arms.strike, 0.4)):
            clips.append(Clip(prefix + hold.__name__, seconds, partial(holding, stance, hold)))
    for hands in (arms.hang, arms.stroll, arms.grapple, arms.struggle, arms.tow):
        clips.append(Clip(f"{hands.__name__}-loop", CYCLE, partial(holding, stances.stand, hands)))
    return clips
