"""What features are made of: profiles swept through space, and repeated around the z axis."""

from dataclasses import dataclass
from math import asin, lcm, tau

from .profile import NEGLIGIBLE, Profile

Vector = tuple[float, float, float]
CLEARANCE = 0.01  # mm; bodies that come closer count as touching


@dataclass(frozen=True)
class Revolved:
    """A profile in (radius, z), turned about the z axis to either side of the x axis."""

    profile: Profile
    angle: float = tau

    def volume(self) -> float:
        return self.angle * self.profile.moment()


@dataclass(frozen=True)
class Extruded:
    """A profile pushed along the normal of its plane."""

    profile: Profile
    length: float
    origin: Vector
    x_axis: Vector = (1, 0, 0)
    normal: Vector = (0, 0, 1)

    def volume(self) -> float:
        return self.length * self.profile.area()


Body = Revolved | Extruded


@dataclass(frozen=True)
class Base:
    """A primary feature's body, and the places that it offers to secondary features."""

    body: Revolved
    radius: float  # of the outer wall
    wall: tuple[float, float]  # z range in which the outer wall is a cylinder; the rim is at its top
    sheet: float  # thickness of what is bent up from the rim
    floor: tuple[float, float]  # radius range of the flat face that looks up
    floor_level: float
    circles: tuple[float, ...]  # radii of the edges that are seen from above


@dataclass(frozen=True)
class Pattern:
    """Evenly spaced copies of a body that lies on the x axis. They touch the base and never enter it."""

    body: Body
    count: int
    footprint: Profile  # one copy, seen from above
    radii: tuple[float, float]
    levels: tuple[float, float]
    half_angle: float  # the most that one copy takes up to either side
    half_width: float | None = None  # set where the sides are parallel, so that the angle narrows outwards
    turn: float = 0.0
    on_wall: bool = False  # covers the wall's whole straight height; otherwise it stands on a flat face

    def angles(self) -> list[float]:
        return [self.turn + tau * index / self.count for index in range(self.count)]

    def most_copies(self) -> int:
        return int(tau / (2 * self.half_angle + CLEARANCE / self.radii[0]))

    def collides_with(self, other: Pattern) -> bool:
        inner, outer = max(self.radii[0], other.radii[0]), min(self.radii[1], other.radii[1])
        bottom, top = max(self.levels[0], other.levels[0]), min(self.levels[1], other.levels[1])
        if inner > outer + CLEARANCE or bottom > top - NEGLIGIBLE:
            return False
        # The angles between copies of the two patterns are their offset plus every multiple of this step.
        step = tau / lcm(self.count, other.count)
        offset = (self.turn - other.turn) % step
        gap = min(offset, step - offset) - self._half_angle_at(inner) - other._half_angle_at(inner)
        return gap * inner < CLEARANCE

    def _half_angle_at(self, radius: float) -> float:
        return self.half_angle if self.half_width is None else asin(min(1, self.half_width / radius))
