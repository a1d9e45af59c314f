#!/usr/bin/env python3
"""Synthesizes the sounds of climbing, sliding, swimming, blows and the dog. Needs only Python.

The sounds draw on one random sequence, so add new ones at the end to keep the others as they are.
"""

import math
from collections.abc import Iterator

from make_gear_sounds import Samples, debris, held, hiss, tremolo
from make_sounds import RATE, envelope, mix, noise, normalized, ring, rng, saturated, tone, write


def bubbles(count: int, seconds: float) -> Samples:
    """A bubble's note rises as it nears the surface."""
    layers = []
    for _ in range(count):
        hertz = rng.uniform(350, 1400)
        layers.append((rng.uniform(0, seconds), rng.uniform(0.3, 1), tone(hertz, rng.uniform(0.008, 0.022), hertz * 1.7)))
    return normalized(mix(*layers))


def woof(hertz: float) -> Samples:
    """A voice whose pitch jumps and falls, with its harmonics loudest near two resonances of the throat."""
    seconds, phase, voice = 0.2, 0.0, []
    for i in range(int(seconds * RATE)):
        pitch = hertz * (0.65 + 0.5 * math.sin(math.pi * (i / RATE / seconds) ** 0.45))
        phase += math.tau * pitch / RATE
        gains = (sum(1 / (1 + ((n * pitch - peak) / 220) ** 2) for peak in (620, 1450)) for n in range(1, 10))
        voice.append(sum(gain * math.sin(n * phase) for n, gain in enumerate(gains, 1)))
    rough = saturated(normalized(envelope(voice, 0.06, 0.012)), 2.5)
    return mix((0, 1, held(rough, 0.001, 0.04)), (0, 0.4, noise(500, 2600, 0.035, attack=0.01)))


def sounds() -> Iterator[tuple[str, Samples]]:
    yield "ladder_rung", mix((0, 1, tone(150, 0.02, 90)), (0, 0.55, ring(540, 0.06)), (0, 0.4, noise(600, 4000, 0.008)))
    yield "vault", mix((0, 0.8, tone(130, 0.025, 70)), (0, 0.6, noise(300, 2500, 0.012)), (0.05, 0.7, noise(500, 3800, 0.06, attack=0.07)))
    yield "slide", mix((0, 1, held(tremolo(hiss(250, 2600, 0.75), 23), 0.04, 0.55)), (0, 0.5, tone(110, 0.03, 60)), (0, 0.3, debris(22, 0.6)))
    yield "splash", mix((0, 0.7, tone(170, 0.05, 55)), (0, 1, noise(400, 6500, 0.13, attack=0.015)), (0.1, 0.35, bubbles(26, 0.6)))
    yield "swim_stroke", mix((0, 1, noise(250, 2200, 0.11, attack=0.2)), (0.12, 0.4, bubbles(10, 0.35)))
    yield "blow_swing", mix((0, 0.7, held(hiss(200, 900, 0.2), 0.1, 0.1)), (0.06, 1, held(hiss(600, 2200, 0.12), 0.06, 0.06)))
    yield "blow_impact", saturated(mix((0, 1, tone(150, 0.04, 55)), (0, 0.8, noise(150, 1500, 0.022)), (0, 0.3, noise(1500, 5000, 0.005))), 1.8)
    yield "bark", mix((0, 1, woof(380)), (0.24, 0.85, woof(350)))


if __name__ == "__main__":
    write(sounds())
