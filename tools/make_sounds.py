#!/usr/bin/env python3
"""Synthesizes the basic sounds of addons/flank/sounds. Needs only Python; every run writes the same files."""

import math
import random
import struct
import wave
from pathlib import Path

OUT = Path(__file__).resolve().parent.parent / "addons/flank/sounds"
RATE = 24000
rng = random.Random(1)


def envelope(samples, decay, attack=0.0004):
    return [
        value * min(1.0, i / RATE / attack) * math.exp(-i / RATE / decay)
        for i, value in enumerate(samples)
    ]


def low_pass(samples, hertz):
    gain = 1.0 - math.exp(-math.tau * hertz / RATE)
    first = second = 0.0
    out = []
    for value in samples:
        first += gain * (value - first)
        second += gain * (first - second)
        out.append(second)
    return out


def normalized(samples, peak=1.0):
    scale = peak / max(map(abs, samples))
    return [value * scale for value in samples]


def saturated(samples, drive):
    return [math.tanh(value * drive) for value in samples]


def band(low, high, seconds):
    samples = low_pass([rng.uniform(-1, 1) for _ in range(int(seconds * RATE))], high)
    return [a - b for a, b in zip(samples, low_pass(samples, low))]


def noise(low, high, decay, attack=0.0004):
    """A burst of noise between two frequencies."""
    return normalized(envelope(band(low, high, decay * 5), decay, attack))


def tone(start, decay, end=None, attack=0.0004):
    """A sine that glides from `start` to `end` hertz."""
    end = end or start
    phase = 0.0
    out = []
    for i in range(int(decay * 5 * RATE)):
        phase += math.tau * (end + (start - end) * math.exp(-i / RATE / decay * 2)) / RATE
        out.append(math.sin(phase))
    return envelope(out, decay, attack)


def mix(*layers):
    """Sums layers of (start in seconds, gain, samples)."""
    out = [0.0] * max(int(at * RATE) + len(samples) for at, _, samples in layers)
    for at, gain, samples in layers:
        for i, value in enumerate(samples, int(at * RATE)):
            out[i] += gain * value
    return out


def ring(hertz, decay):
    """Struck metal: partials that are not harmonics, the high ones dying first."""
    ratios = (1.0, 1.59, 2.31, 3.17)
    return mix(*((0, 0.6**n, tone(hertz * r, decay / r)) for n, r in enumerate(ratios)))


def click(hertz):
    return mix(
        (0, 1, noise(hertz, 8000, 0.006)),
        (0, 0.3, ring(hertz, 0.018)),
        (0, 0.5, tone(hertz / 5, 0.014)),
    )


def scrape():
    return noise(900, 3500, 0.04, attack=0.06)


def rack(hertz):
    return mix((0, 0.3, scrape()), (0.05, 0.6, click(hertz * 1.3)), (0.17, 1, click(hertz)))


def gunshot(thump, body, brightness, tail):
    blast = mix(
        (0, 1.0, noise(1500, 10000, 0.009)),
        (0, 1.3, noise(120, brightness, body)),
        (0, 1.1, tone(thump * 2.6, body * 1.1, thump)),
    )
    blast = saturated(blast, 1.7)
    return mix(
        (0, 1, blast),
        (0.02, 0.2, noise(70, 900, tail, attack=0.03)),
        (0.11, 0.13, low_pass(blast, 1100)),
        (0.045, 0.12, click(2100)),
    )


def magazine_change(seconds, hertz):
    """Timed to the `reload` animation: out at 20%, in at 62%, charged at 80%."""
    return mix(
        (0.02, 0.15, noise(200, 1500, 0.07, attack=0.1)),
        (seconds * 0.18, 0.7, click(hertz)),
        (seconds * 0.20, 0.3, scrape()),
        (seconds * 0.56, 0.3, scrape()),
        (seconds * 0.62, 1.0, click(hertz * 0.6)),
        (seconds * 0.78, 0.9, rack(hertz * 0.9)),
        (seconds - 0.01, 0, [0.0]),
    )


def footfall(strike):
    return mix((0, 1, strike()), (0, 0.5, tone(130, 0.022, 70)), (0.055, 0.4, strike()))


def grains(count, seconds, grain):
    return mix(*((rng.uniform(0, seconds), rng.uniform(0.3, 1), grain()) for _ in range(count)))


def chime(*notes):
    return mix(*((n * 0.09, 1, tone(hertz, 0.09, attack=0.004)) for n, hertz in enumerate(notes)))


def waltz():
    """Sixteen bars for a music box over a plucked bass, as a loop. Notes are semitones from A3."""
    beat = 0.4
    chords = [(0, 3, 7), (0, 3, 7), (-7, 0, 8), (-7, 0, 8), (-5, 2, 11), (-5, 2, 5), (0, 3, 7), (-5, 2, 11)] * 2
    tune = "7.3 57c 8.5 358 7.2 b.e c73 2.. 7.3 57c h.f ec8 7be hfe c.. ...".split()
    layers = []
    for bar, (chord, notes) in enumerate(zip(chords, tune)):
        for count, note in enumerate(notes):
            at = (bar * 3 + count) * beat
            for pitch in chord[1:] if count else [chord[0] - 12]:
                layers.append((at, 0.3 if count else 0.9, tone(220 * 2 ** (pitch / 12), 0.09 if count else 0.25, attack=0.008)))
            for overtone, gain in ((1, 0.6), (2, 0.2), (3, 0.07)) if note != "." else ():
                layers.append((at, gain, tone(440 * overtone * 2 ** (int(note, 36) / 12), 0.3 / overtone, attack=0.004)))
    voices = grains(260, 48 * beat, lambda: noise(rng.uniform(200, 400), rng.uniform(500, 1100), 0.07, attack=0.1))
    samples, length = mix(*layers, (0, 0.09, voices)), round(48 * beat * RATE)
    return mix((0, 1, samples[:length]), (0, 1, samples[length:]))


def sounds():
    yield "rifle_fire", gunshot(72, 0.036, 3600, 0.13)
    yield "pistol_fire", gunshot(115, 0.022, 5200, 0.09)
    yield "shotgun_fire", mix((0, 1, gunshot(48, 0.075, 2100, 0.18)), (0.33, 0.3, rack(1000)))
    yield "marksman_fire", gunshot(56, 0.058, 5600, 0.26)
    yield "rifle_reload", magazine_change(2.0, 1700)
    yield "pistol_reload", magazine_change(1.3, 2300)
    yield "marksman_reload", magazine_change(2.4, 1350)
    shells = [(2.6 * at, 0.6, mix((0, 0.4, scrape()), (0.05, 1, click(850)))) for at in (0.25, 0.45, 0.65)]
    yield "shotgun_reload", mix(*shells, (2.15, 1, rack(1000)), (2.59, 0, [0.0]))
    yield "dry_fire", click(2400)
    yield "equip", mix((0, 0.5, noise(200, 1800, 0.06, attack=0.09)), (0.16, 0.7, click(1400)))
    yield "rustle", noise(250, 1700, 0.06, attack=0.09)
    yield "step_concrete", footfall(lambda: noise(250, 2200, 0.016))
    yield "step_wood", footfall(lambda: mix((0, 0.5, noise(150, 1200, 0.02)), (0, 0.8, ring(170, 0.04))))
    yield "step_metal", footfall(lambda: mix((0, 0.6, noise(400, 4000, 0.012)), (0, 0.5, ring(390, 0.08))))
    yield "step_gravel", footfall(lambda: grains(18, 0.1, lambda: noise(900, 5000, 0.005)))
    yield "step_carpet", footfall(lambda: noise(60, 380, 0.03, attack=0.01))
    bubbles = grains(7, 0.2, lambda: tone(rng.uniform(300, 600), 0.018, 1300))
    yield "step_water", mix((0, 1, noise(500, 4500, 0.07, attack=0.03)), (0.03, 0.4, bubbles))
    yield "impact_concrete", mix((0, 1, noise(500, 6000, 0.014)), (0.02, 0.2, grains(8, 0.15, lambda: noise(1500, 7000, 0.004))))
    yield "impact_wood", mix((0, 1, noise(250, 2500, 0.016)), (0, 0.8, ring(260, 0.03)))
    yield "impact_metal", mix((0, 0.8, noise(1500, 9000, 0.006)), (0, 0.7, ring(1250, 0.07)))
    yield "impact_glass", grains(12, 0.16, lambda: ring(rng.uniform(2200, 3600), 0.03))
    yield "plate", mix((0, 0.5, noise(1500, 9000, 0.005)), (0, 1, ring(740, 0.22)))
    yield "hit", mix((0, 0.6, noise(1200, 5000, 0.006)), (0, 1, tone(1500, 0.014, 1000)))
    yield "kill", mix((0, 0.9, tone(240, 0.05, 110)), (0, 0.5, ring(1568, 0.05)), (0.06, 0.6, ring(2093, 0.08)))
    yield "hurt", mix((0, 1, tone(150, 0.06, 55)), (0, 0.5, noise(80, 700, 0.05)))
    yield "refused", mix((0, 1, tone(233, 0.025, attack=0.004)), (0.08, 1, tone(185, 0.035, attack=0.004)))
    yield "beep", chime(880)
    yield "chime", chime(659, 880, 1319)
    yield "dash", mix((0, 1, noise(300, 2400, 0.08, attack=0.07)), (0, 0.5, tone(140, 0.03, 70)))
    yield "crackle", mix((0, 0.3, noise(60, 500, 0.12, attack=0.1)), (0, 1, grains(12, 0.5, lambda: noise(1200, 7000, 0.003))))
    yield "ignite", mix((0, 1, noise(60, 900, 0.18, attack=0.06)), (0, 0.6, tone(110, 0.1, 45, attack=0.02)))
    yield "splinter", mix((0, 1, noise(150, 2500, 0.04)), (0.01, 0.5, grains(9, 0.3, lambda: ring(rng.uniform(200, 520), 0.025))))
    yield "suppressed_fire", mix((0, 1, noise(300, 2600, 0.014)), (0, 0.6, tone(260, 0.02, 110)), (0.04, 0.4, click(2100)))
    yield "suspicion", mix((0, 1, tone(392, 0.14, 587, attack=0.05)), (0, 0.4, tone(415, 0.14, 622, attack=0.05)))
    yield "spotted", mix(*((0, 1, ring(hertz, 0.2)) for hertz in (466, 494, 698)), (0, 1.5, tone(120, 0.15, 55)))
    yield "alarm", mix(*((n * 0.5, 1, tone(500, 0.25, 980, attack=0.06)) for n in range(6)))
    yield "scuffle", mix((0, 0.8, tone(120, 0.05, 60)), (0, 1, grains(9, 0.9, lambda: noise(150, 1400, 0.05, attack=0.05))))
    yield "hiss", noise(1800, 8000, 0.3, attack=0.06)
    yield "zap", mix((0, 1, tone(2400, 0.1, 70)), (0, 0.6, grains(14, 0.3, lambda: noise(2000, 9000, 0.004))))
    yield "coin", mix(*((at, 0.7**n, ring(3100, 0.06)) for n, at in enumerate((0, 0.16, 0.27, 0.34))))
    yield "../../../scenes/mansion/waltz", waltz()
    yield "whistle", mix((0, 1, tone(1500, 0.06, 2300, attack=0.02)), (0.22, 1, tone(2400, 0.09, 1600, attack=0.02)))
    yield "slow", mix((0, 1, tone(420, 0.25, 55, attack=0.03)), (0, 0.5, noise(80, 900, 0.2, attack=0.1)))
    yield "quicken", mix((0, 1, tone(90, 0.07, 520, attack=0.04)), (0, 0.6, noise(400, 4000, 0.05, attack=0.04)))
    yield "trance", mix(*((n * 0.07, 1, tone(hertz, 0.25, attack=0.08)) for n, hertz in enumerate((523, 659, 831, 1047))))
    yield "../../../scenes/depot/pump", mix((0, 1, tone(95, 0.09, 45)), (0.45, 0.35, noise(1200, 6000, 0.11, attack=0.05)), (0.75, 0.3, ring(310, 0.05)))


def write(named_samples):
    OUT.mkdir(parents=True, exist_ok=True)
    for name, samples in named_samples:
        samples = normalized(samples, 0.89 * 32767)
        faded = (value * min(1.0, (len(samples) - i) / 120) for i, value in enumerate(samples))
        with wave.open(str(OUT / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(struct.pack(f"<{len(samples)}h", *map(int, faded)))


if __name__ == "__main__":
    write(sounds())
