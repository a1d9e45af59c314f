#!/usr/bin/env python3
"""Synthesizes the sounds of gear and of the weapons of make_weapons.py. Needs only Python.

The sounds draw on one random sequence, so add new ones at the end to keep the others as they are.
"""

import math
from collections.abc import Iterator

from make_sounds import RATE, band, click, grains, gunshot, mix, noise, normalized, rack, ring, rng, saturated, tone, write

Samples = list[float]


def held(samples: Samples, attack: float, release: float) -> Samples:
    """Fades in and out, at full level in between."""
    return [value * min(1, i / RATE / attack, (len(samples) - i) / RATE / release) for i, value in enumerate(samples)]


def hiss(low: float, high: float, seconds: float) -> Samples:
    """Steady noise between two frequencies."""
    return normalized(band(low, high, seconds))


def pip(hertz: float, seconds: float) -> Samples:
    return held([math.sin(math.tau * hertz * i / RATE) for i in range(int(seconds * RATE))], 0.004, 0.012)


def tremolo(samples: Samples, hertz: float) -> Samples:
    return [value * (0.55 + 0.45 * math.sin(math.tau * hertz * i / RATE)) for i, value in enumerate(samples)]


def debris(count: int, seconds: float) -> Samples:
    """Falling pieces, which get fewer and quieter."""
    layers = []
    for _ in range(count):
        at = seconds * rng.random() ** 1.6
        gain = rng.uniform(0.4, 1) * (1 - at / seconds * 0.85)
        layers.append((at, gain, noise(rng.uniform(200, 900), rng.uniform(1500, 5000), rng.uniform(0.004, 0.02))))
    return mix(*layers)


def formant(samples: Samples, start: float, end: float, bandwidth: float) -> Samples:
    """A resonance that glides from `start` to `end` hertz."""
    damping = math.exp(-math.pi * bandwidth / RATE)
    last = before = 0.0
    out = []
    for i, value in enumerate(samples):
        angle = math.tau * (start + (end - start) * i / len(samples)) / RATE
        last, before = value + 2 * damping * math.cos(angle) * last - damping * damping * before, last
        out.append(last)
    return out


def shout() -> Samples:
    """Breath and the pulses of a voice, through the formants of a vowel."""
    length = int(0.36 * RATE)
    phase = jitter = 0.0
    voice = []
    for i in range(length):
        t = i / length
        jitter += (rng.uniform(-1, 1) - jitter) * 0.02
        hertz = 165 + 85 * math.sin(math.pi * min(1, t * 0.85 + 0.2)) - 45 * t
        phase = (phase + hertz * (1 + jitter * 0.3) / RATE) % 1
        pulse = phase / 0.6 * (2 - 3 * phase / 0.6) if phase < 0.6 else 0
        voice.append(pulse * min(1, max(0, t - 0.08) * 14) + rng.uniform(-1, 1) * 0.14)
    for start, end, bandwidth in ((780, 620, 110), (1250, 1400, 130), (2600, 2500, 190), (3500, 3400, 280)):
        voice = normalized(formant(voice, start, end, bandwidth))
    return held(saturated(voice, 2), 0.03, 0.13)


def hammer(hertz: float) -> Samples:
    return mix((0, 1, noise(300, 4500, 0.009)), (0, 0.8, ring(hertz, 0.035)), (0, 0.3, ring(hertz * 6, 0.03)))


def sounds() -> Iterator[tuple[str, Samples]]:
    yield "carbine_fire", gunshot(88, 0.029, 4700, 0.11)
    yield "battle_rifle_fire", gunshot(60, 0.05, 3100, 0.19)
    yield "submachine_gun_fire", mix((0, 1, gunshot(135, 0.017, 3300, 0.06)), (0.025, 0.2, click(1500)))
    yield "machine_gun_fire", mix((0, 1, gunshot(54, 0.042, 2400, 0.14)), (0.05, 0.14, ring(1900, 0.03)))
    yield "sniper_fire", mix(
        (0, 1, gunshot(42, 0.08, 6800, 0.32)),
        (0.3, 0.1, noise(90, 800, 0.15, attack=0.03)),
        (0.6, 0.25, rack(1150)),
    )
    yield "launcher_fire", mix((0, 1, gunshot(44, 0.06, 1200, 0.15)), (0.02, 1, noise(350, 3200, 0.24, attack=0.06)))
    yield "launcher_reload", mix(
        (0.05, 0.2, noise(200, 1500, 0.08, attack=0.1)),
        (1.45, 0.6, ring(420, 0.06)),
        (1.55, 0.45, noise(400, 2200, 0.12, attack=0.2)),
        (2.2, 1, click(700)),
        (2.5, 0.7, click(1400)),
        (2.99, 0, [0.0]),
    )
    blast = mix((0, 1, noise(600, 8000, 0.03)), (0, 1.6, noise(40, 900, 0.2)), (0, 1.2, tone(120, 0.2, 34)))
    yield "explosion", mix((0, 1, saturated(blast, 2)), (0.05, 0.55, noise(25, 260, 0.45, attack=0.08)), (0.3, 0.13, debris(40, 1.4)))
    blast = mix((0, 1.4, noise(700, 10000, 0.05)), (0, 1, tone(260, 0.05, 80)))
    yield "flash_bang", mix(
        (0, 1, saturated(blast, 2.6)),
        (0.02, 0.25, noise(150, 2000, 0.18, attack=0.02)),
        (0.05, 0.06, tone(3500, 0.32, attack=0.1)),
    )
    blast = mix((0, 1.4, tone(125, 0.11, 40)), (0, 1, noise(60, 1100, 0.09)))
    yield "breach", mix((0, 1, saturated(blast, 1.7)), (0.08, 0.3, debris(36, 0.9)))
    yield "thermite", mix(
        (0, 0.7, noise(80, 1200, 0.1, attack=0.02)),
        (0, 0.75, held(hiss(1800, 8500, 3), 0.12, 0.6)),
        (0, 0.3, held(hiss(90, 600, 3), 0.2, 0.6)),
        (0, 0.6, grains(80, 2.6, lambda: noise(1200, 8000, 0.003))),
    )
    yield "pulse", mix(
        (0, 0.8, tone(170, 0.14, 42)),
        (0, 0.6, tremolo(saturated(tone(1900, 0.2, 110), 2.5), 55)),
        (0, 0.4, grains(24, 0.6, lambda: noise(2500, 9000, 0.004))),
    )
    yield "smoke", mix(
        (0, 1, tone(340, 0.025, 110)),
        (0, 0.7, noise(300, 3500, 0.014)),
        (0.06, 0.45, held(hiss(1200, 5500, 2), 0.1, 1.4)),
    )
    yield "chirp", mix((0, 1, pip(2093, 0.05)), (0.075, 1, pip(2794, 0.08)))
    blows = ((0, 0.8, 230), (0.24, 0.9, 245), (0.48, 0.85, 238), (0.72, 1, 215))
    yield "hammering", mix(*((at, gain, hammer(hertz)) for at, gain, hertz in blows))
    yield "heal", mix(
        (0, 0.3, noise(2000, 7000, 0.05, attack=0.03)),
        *((0.06 + n * 0.08, 0.6, tone(hertz, 0.13, attack=0.02)) for n, hertz in enumerate((587, 740, 880, 1175))),
    )
    yield "scrap", mix(
        (0, 1, noise(500, 6500, 0.022)),
        (0, 0.4, tone(1500, 0.08, 120)),
        (0.02, 0.35, grains(9, 0.4, lambda: ring(rng.uniform(900, 2800), 0.025))),
        (0, 0.4, grains(10, 0.25, lambda: noise(2500, 9000, 0.004))),
    )
    yield "throw", mix((0, 0.3, click(2600)), (0.03, 1, held(hiss(350, 1500, 0.28), 0.13, 0.15)))
    yield "bounce", mix((0, 0.7, noise(400, 4000, 0.006)), (0, 0.7, ring(620, 0.03)), (0, 0.7, tone(190, 0.018, 110)))
    thud = mix((0, 1.2, tone(140, 0.055, 52)), (0, 0.9, noise(100, 1600, 0.03)), (0, 0.6, ring(150, 0.06)))
    yield "kick", mix((0, 1, saturated(thud, 1.5)), (0.04, 0.18, grains(6, 0.2, lambda: ring(rng.uniform(500, 1100), 0.018))))
    yield "pickup", mix((0, 0.5, noise(250, 2000, 0.04, attack=0.04)), (0.07, 0.7, click(1300)), (0.14, 0.9, click(2000)))
    yield "cuff", mix(
        *((n * 0.022, 0.5, click(2500 + n * 70)) for n in range(7)),
        (0.21, 1, click(1700)),
        (0.21, 0.3, ring(2900, 0.04)),
    )
    yield "shout", shout()
    yield "radio", mix(
        (0, 0.5, click(1800)),
        (0.01, 0.35, pip(1400, 0.05)),
        (0.06, 0.6, held(saturated(hiss(900, 2600, 0.2), 3), 0.004, 0.01)),
        (0.26, 0.6, click(1200)),
    )
    yield "crumble", mix((0, 0.7, noise(50, 600, 0.2, attack=0.015)), (0, 0.5, tone(110, 0.06, 55)), (0, 0.8, debris(60, 1.1)))


if __name__ == "__main__":
    write(sounds())
