"""The shapes and colours that weapons, gear and attachments share. Lengths are in centimetres."""

from collections.abc import Callable, Sequence

from make_models import Mesh, circle, clockwise, unit

Point = Sequence[float]
Colour = tuple[float, float, float]
Span = tuple[float, float]
Outline = Sequence[tuple[float, float]]

RIGHT, UP, FORWARD = (1, 0, 0), (0, 1, 0), (0, 0, 1)
RED, YELLOW, GREEN, BLUE = (0.75, 0.14, 0.1), (0.93, 0.76, 0.16), (0.2, 0.62, 0.33), (0.2, 0.5, 0.85)
BRASS, PALE, GLASS, DARK_OLIVE = (0.85, 0.66, 0.25), (0.6, 0.62, 0.65), (0.15, 0.35, 0.5), (0.26, 0.31, 0.21)


class Prop(Mesh):
    HEADER: tuple[str, ...] = ()

    @staticmethod
    def number(value: float) -> str:
        """Adding zero turns -0 into 0."""
        return f"{round(value, 4) + 0:g}"

    def flat(self, outline: Outline, width: float, colour: Colour, x: float = 0) -> None:
        """A slab without bevels."""
        self.loft([[(x + dx, y, f) for f, y in clockwise(outline)] for dx in (-width / 2, width / 2)], colour)

    def block(self, forward: Span, up: Span, width: float, colour: Colour, x: float = 0) -> None:
        """A box without bevels."""
        (back, front), (low, high) = forward, up
        self.flat([(back, low), (front, low), (front, high), (back, high)], width, colour, x)

    def plate(self, outline: Outline, forward: Span, colour: Colour) -> None:
        """Extrudes a convex front view of (right, up) points."""
        self.loft([[(x, y, f) for x, y in clockwise(outline)[::-1]] for f in forward], colour)

    def strut(
        self, start: Point, end: Point, radius: float, colour: Colour, sides: int = 6, end_radius: float | None = None
    ) -> None:
        """A rod with few sides."""
        self.rod(start, end, radius, colour, end_radius, sides)

    def lathe(
        self, profile: Outline, colour: Colour, axis: Point = UP, at: Point = (0, 0, 0), sides: int = 8, hollow: bool = False
    ) -> None:
        """Turns (distance along the axis, radius) points. A hollow profile is joined to its start, and has no caps."""
        axis = unit(axis)
        loops = [circle([p + t * q for p, q in zip(at, axis)], axis, radius, sides) for t, radius in profile]
        self.loft(loops + loops[:1] if hollow else loops, colour, caps=not hollow)

    def spindle(self, profile: Outline, colour: Colour, up: float = 0, x: float = 0, sides: int = 8) -> None:
        """Turns (forward, radius) points."""
        self.lathe(profile, colour, FORWARD, (x, up, 0), sides)

    def tube(self, forward: Span, up: float, radius: float, wall: float, colour: Colour, x: float = 0, sides: int = 8) -> None:
        """A hoop with few sides, which can be off centre."""
        back, front = forward
        profile = [(back, radius), (front, radius), (front, radius - wall), (back, radius - wall)]
        self.lathe(profile, colour, FORWARD, (x, up, 0), sides, hollow=True)

    def add(self, part: Mesh, move: Callable[[float, float, float], Point]) -> None:
        """Copies the faces of `part`, with each point passed through `move`."""
        vertices = list(part.vertices)
        for face in part.faces:
            self.face([move(*vertices[i - 1][:3]) for i in face], vertices[face[0] - 1][3:])


def save_all(folder: str, *builders: Callable[[Prop], None]) -> None:
    """Writes each mesh under the name of the function that builds it."""
    for build in builders:
        mesh = Prop()
        build(mesh)
        mesh.save(build.__name__, folder)
