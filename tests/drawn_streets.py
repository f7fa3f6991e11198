"""Streets of known geometry, photographed from known places. Metres are east, north and up."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import shapely
from drawn_walls import CLASSES, rectangle
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from pyproj import Proj

from facade.measure.camera import Camera
from facade.measure.scene import Origin, Outline, Scene
from facade.structures import Instances, Mask, Size

MAP = Proj(proj="aeqd", lat_0=52.4, lon_0=4.9, ellps="WGS84")
SKY, GROUND, GLASS = (150, 190, 235), (140, 150, 160), (30, 40, 50)
BRICKS = (190, 90, 70), (200, 170, 60)  # of the sides in turn, so that a corner shows


def position(east, north):
    return MAP(east, north, inverse=True)[::-1]


@dataclass(frozen=True)
class DrawnSide:
    house: House
    number: int
    start: np.ndarray
    end: np.ndarray

    @property
    def width(self):
        return math.dist(self.start, self.end)

    @property
    def azimuth(self):
        return (math.degrees(math.atan2(*self.end - self.start)) + 90) % 360

    @property
    def windows(self):
        """Boxes of 1.2 x 1.5 m, in bays of about 3 x 3 m."""
        bays = max(int(self.width // 3), 1)
        middles = (np.arange(bays) + 0.5) * self.width / bays
        sills = 3 * np.arange(self.house.storeys) + 0.9
        return [(x - 0.6, y, x + 0.6, y + 1.5) for y in sills for x in middles]

    @property
    def ratio(self):
        return 1.8 * len(self.windows) / (self.width * self.house.height)

    def in_space(self, points):
        ground = self.start + np.outer(points[:, 0], self.end - self.start) / self.width
        return np.column_stack([ground, points[:, 1]])


@dataclass(frozen=True)
class House:
    name: str
    plan: shapely.Polygon
    storeys: int = 3

    @property
    def height(self):
        return 3 * self.storeys

    @cached_property
    def sides(self):
        ring = shapely.get_coordinates(shapely.orient_polygons(self.plan).exterior)
        return [DrawnSide(self, n, ring[n], ring[n + 1]) for n in range(len(ring) - 1)]


def house(name, *bounds, storeys=3):
    return House(name, shapely.box(*bounds), storeys)


def save_footprints(path, houses):
    def in_degrees(plan):
        return shapely.transform(plan, lambda xy: np.column_stack(MAP(*xy.T, inverse=True)))

    features = [
        {"type": "Feature", "id": each.name, "geometry": in_degrees(each.plan).__geo_interface__}
        for each in houses
    ]
    Path(path).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return Path(path)


@dataclass(frozen=True)
class StreetShot:
    houses: list
    place: tuple = (0, 0)
    heading: float = 0
    pitch: float = 8
    eye: float = 1.6
    lens_mm: int | None = 26  # None for a panorama
    error: tuple = (0, 0, 0)  # of what the tags say: metres east and north, and degrees

    @property
    def size(self):
        return Size(480, 640) if self.lens_mm else Size(800, 1600)

    @property
    def focal_length(self):
        if self.lens_mm is None:
            return self.size.width / math.tau
        return self.lens_mm * math.hypot(*self.size) / math.hypot(36, 24)

    @property
    def camera(self):
        place, heading = np.add(self.place, self.error[:2]), self.heading + self.error[2]
        centre = self.size.width / 2, self.size.height / 2
        stated = position(*place), heading % 360
        return Camera(self.size, centre, self.focal_length, *stated, self.lens_mm is None)

    @cached_property
    def axes(self):
        """The camera's right, down and ahead."""
        heading, pitch = np.radians([self.heading, self.pitch if self.lens_mm else 0])
        right = np.array([np.cos(heading), -np.sin(heading), 0])
        ahead = np.array([*np.cos(pitch) * np.array([-right[1], right[0]]), np.sin(pitch)])
        return np.array([right, np.cross(ahead, right), ahead])

    def seen(self, side, points):
        x, y, z = self.axes @ (side.in_space(points) - (*self.place, self.eye)).T
        if self.lens_mm:
            flat = x / z.clip(0.05), y / z.clip(0.05)
        else:
            flat = np.unwrap(np.arctan2(x, z)), np.arctan2(y, np.hypot(x, z))
        return np.column_stack(flat) * self.focal_length + np.divide(self.size[::-1], 2)

    def outline(self, side, box):
        """Where a box on a side lies in the photo, or None."""
        shape = shapely.Polygon(rectangle(*box)).segmentize(0.5)
        seen = shapely.make_valid(shapely.Polygon(self.seen(side, shapely.get_coordinates(shape))))
        if self.lens_mm:
            seen = (seen & shapely.box(0, 0, *self.size[::-1])).convex_hull.simplify(0.05)
        return shapely.get_coordinates(seen)[:-1] if seen.area > 4 else None

    def is_in_sight(self, side, metres):
        (point,) = side.in_space(np.array([[metres, 0]]))[:, :2]
        line = shapely.LineString([self.place, point + 0.001 * (self.place - point)])
        is_ahead = not self.lens_mm or (point - self.place) @ self.axes[2, :2] > 1
        return is_ahead and not any(line.intersects(each.plan) for each in self.houses)

    @cached_property
    def walls(self):
        """The outline of each side that fills 2% of the photo, the largest first."""
        walls = []
        for side in (side for each in self.houses for side in each.sides):
            steps = np.linspace(0.01, side.width - 0.01, 41)
            if not any(self.is_in_sight(side, metres) for metres in steps[::10]):
                continue
            first, *_, last = [m for m in steps if self.is_in_sight(side, m)] * 2
            outline = self.outline(side, (first - 0.01, 0, last + 0.01, side.house.height))
            if outline is not None:
                walls.append((shapely.Polygon(outline).area, side, outline))
        least = math.prod(self.size) * (0.02 if self.lens_mm else 0.002)
        return [wall[1:] for wall in sorted(walls, key=lambda w: -w[0]) if wall[0] > least]

    @cached_property
    def windows(self):
        boxes = [(side, box) for side, _ in self.walls for box in side.windows]
        seen = (self.outline(s, box) for s, box in boxes if self.is_in_sight(s, box[0] + 0.6))
        return [outline for outline in seen if outline is not None]

    def scene(self):
        """As a person would have labelled it."""
        masks = [Mask.from_polygons([outline], self.size) for outline in self.windows]
        objects = Instances.from_masks(masks, ["window"] * len(masks))
        walls = [Outline(list(map(tuple, line.tolist())), Origin.LABELS) for _, line in self.walls]
        return Scene(self.camera, objects, CLASSES, walls, None, np.empty((0, 4)))

    def shapes(self):
        """Each label with its outline. One across the seam is in two pieces."""
        labelled = [("wall", outline) for _, outline in self.walls]
        for label, outline in [*labelled, *(("window", each) for each in self.windows)]:
            for turns in (-1, 0, 1):
                moved = shapely.Polygon(outline + np.array([turns * self.size.width, 0]))
                if (piece := moved & shapely.box(0, 0, *self.size[::-1])).area > 1:
                    yield label, shapely.get_coordinates(piece)[:-1]

    @cached_property
    def image(self):
        fine = np.full((*np.multiply(self.size, 2), 3), SKY, np.uint8)
        fine[self.size.height :] = GROUND
        colours = [BRICKS[side.number % 2] for side, _ in self.walls] + [GLASS] * len(self.windows)
        outlines = [outline for _, outline in self.walls] + self.windows
        for outline, colour in zip(outlines, colours, strict=True):
            for turns in (0,) if self.lens_mm else (-1, 0, 1):
                points = 2 * (outline + np.array([turns * self.size.width, 0])) - 0.5
                cv2.fillPoly(fine, [np.rint(16 * points).astype(np.int32)], colour, shift=4)
        return cv2.resize(fine, self.size[::-1], interpolation=cv2.INTER_AREA)

    def save(self, path):
        path, exif = Path(path), Image.Exif()
        latitude, longitude = self.camera.position
        exif.get_ifd(IFD.GPSInfo).update(
            {
                GPS.GPSLatitudeRef: "N",
                GPS.GPSLatitude: (int(latitude), *divmod(latitude % 1 * 3600, 60)),
                GPS.GPSLongitudeRef: "E",
                GPS.GPSLongitude: (int(longitude), *divmod(longitude % 1 * 3600, 60)),
                GPS.GPSImgDirectionRef: "T",
                GPS.GPSImgDirection: float(self.camera.heading),
            }
        )
        if self.lens_mm:
            exif.get_ifd(IFD.Exif)[Base.FocalLengthIn35mmFilm] = self.lens_mm
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(self.image).save(path, exif=exif, quality=95, subsampling=0)
        return path

    def save_labelled(self, path):
        """With a LabelMe file beside the photo."""
        shapes = [
            {"label": label, "points": outline.tolist(), "shape_type": "polygon"}
            for label, outline in self.shapes()
        ]
        labels = {"shapes": shapes, "imagePath": self.save(path).name}
        labels |= {"imageHeight": self.size.height, "imageWidth": self.size.width}
        Path(path).with_suffix(".json").write_text(json.dumps(labels))


def random_street(random, is_terraced):
    """Two rows of houses along a street that runs any way, and a shot of one house."""
    houses, bearing = [], random.uniform(0, 360)
    for row, sign in (("n", 1), ("s", -1)):
        east = random.uniform(-45, -35)
        while east < 35:
            width = random.uniform(6, 14) if is_terraced else random.uniform(8, 18)
            front = sign * (10 if is_terraced else random.uniform(10, 14))
            plan = shapely.box(east, front, east + width, front + sign * random.uniform(8, 12))
            turned = shapely.affinity.rotate(plan, -bearing, origin=(0, 0))
            houses.append(House(f"{row}{len(houses)}", turned, int(random.integers(2, 5))))
            east += width + (0 if is_terraced else random.uniform(3, 8))
    place = shapely.Point(random.uniform(-10, 10), random.uniform(-8, -3))
    place = shapely.affinity.rotate(place, -bearing, origin=(0, 0)).coords[0]
    heading = bearing + random.uniform(-30, 30)
    return StreetShot(houses, place, heading, pitch=12, eye=random.uniform(1.4, 3))
