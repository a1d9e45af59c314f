#!/usr/bin/env python3
"""Synthesizes the three layers of the missions' music, and the rain. Needs only Python."""

import math
from collections.abc import Iterator

from make_gear_sounds import Samples, held, hiss
from make_sounds import RATE, low_pass, mix, noise, normalized, ring, rng, saturated, tone, write

BEAT = 0.6
BARS = 8
LENGTH = round(BARS * 4 * BEAT * RATE)
# One for every two bars, in semitones from D3.
CHORDS = [(0, 3, 7), (-4, 0, 3), (-7, -4, 0), (-5, -1, 2)]


def hertz(semitones: float) -> float:
    return 146.83 * 2 ** (semitones / 12)


def looped(samples: Samples, length: int = LENGTH) -> Samples:
    """What rings on past the end is heard over the start."""
    return mix((0, 1, (samples + [0.0] * length)[:length]), (0, 1, samples[length:]))


def saw(pitch: float, seconds: float, cutoff: float) -> Samples:
    return low_pass([2 * (i * pitch / RATE % 1) - 1 for i in range(int(seconds * RATE))], cutoff)


def calm() -> Samples:
    """Slow chords, with a bell now and then."""
    layers = []
    for step, chord in enumerate(CHORDS):
        at = step * 8 * BEAT
        for note in (*chord, chord[0] - 12):
            for detune in (-0.07, 0.07):
                layers.append((at, 0.3, held(saw(hertz(note + detune), 10.5 * BEAT, 520), 1.4, 1.6)))
        for beat, note in ((1, chord[2]), (3.5, chord[1]), (6, chord[0])):
            layers.append((at + beat * BEAT, 0.16, tone(hertz(note + 24), 0.45, attack=0.01)))
    return looped(mix(*layers))


def tense() -> Samples:
    """A pulsing bass, and a tick."""
    layers = []
    for eighth in range(BARS * 8):
        at, root = eighth * BEAT / 2, CHORDS[eighth // 16][0]
        note = root - 12 + (12 if eighth % 8 in (3, 6) else 0)
        layers.append((at, 1.0 if eighth % 2 == 0 else 0.6, held(saw(hertz(note), 0.24, 420), 0.008, 0.16)))
        layers.append((at + BEAT / 4, 0.07, noise(5000, 10000, 0.012)))
    return looped(mix(*layers))


def fight() -> Samples:
    """Drums, under a running figure."""
    kick = saturated(tone(150, 0.08, 46), 1.6)
    snare = mix((0, 0.8, noise(900, 7000, 0.06)), (0, 0.6, tone(210, 0.04, 160)))
    layers = []
    for sixteenth in range(BARS * 16):
        at, place, chord = sixteenth * BEAT / 4, sixteenth % 16, CHORDS[sixteenth // 32]
        if place in (0, 3, 6, 10):
            layers.append((at, 1.0, kick))
        if place in (4, 12) or sixteenth % 64 > 60:
            layers.append((at, 0.55, snare))
        note = chord[(0, 2, 1, 2)[sixteenth % 4]] + (24 if place in (6, 14) else 12)
        layers.append((at, 0.24, held(saw(hertz(note), 0.13, 1900), 0.004, 0.1)))
    layers += [(bar * 4 * BEAT, 0.12, ring(430, 0.5)) for bar in (0, 4)]
    return looped(mix(*layers))


def rain() -> Samples:
    """The ends overlap, each faded so that the loudness stays even."""
    seconds, overlap = 4, RATE // 2
    wash = normalized(hiss(500, 6000, seconds + 0.5))
    for i in range(overlap):
        wash[i] *= math.sqrt(i / overlap)
        wash[-1 - i] *= math.sqrt(i / overlap)
    drops = [(rng.uniform(0, seconds), rng.uniform(0.05, 0.3), noise(1500, 7000, 0.003)) for _ in range(260)]
    return looped(mix((0, 1, wash), *drops), seconds * RATE)


def sounds() -> Iterator[tuple[str, Samples]]:
    yield "music_calm", calm()
    yield "music_tense", tense()
    yield "music_fight", fight()
    yield "rain", rain()


if __name__ == "__main__":
    write(sounds())
