"""Writes world.tsv and states.tsv beside this file. README.md gives the command and the sources."""

import json
import math
import sys
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import pycountry
from shapely import LineString, Polygon, contains_xy
from shapely.ops import polylabel

Point = tuple[float, float]
Ring = list[Point]

HERE = Path(__file__).parent
# Both maps are drawn at about half this width, so whole numbers are fine enough.
WIDTH = 1200
TOLERANCE = 0.9
# A shape with less area than this is hard to see, and gets a dot.
SMALL = 45
# A shape with no more room than this around its middle cannot hold a number.
CRAMPED = 17
# Cut here, the world's edge falls in the Bering Strait.
WESTERN_EDGE = -169
# The places table has these under other codes than the atlas, which gives them none.
UNCODED = {"Kosovo": "XK", "N. Cyprus": "CY", "Somaliland": "SO"}
# Likewise for parts of countries, each known by a point in it.
PARTS = {"GF": (-53.0, 4.0), "UA": (34.1, 45.2), "SJ": (16.0, 78.5)}


def equal_earth(longitude: float, latitude: float) -> Point:
    """The projection of Šavrič, Patterson and Jenny, cropped to the inhabited world."""
    a, b, c, d = 1.340264, -0.081106, 0.000893, 0.003796
    t = math.asin(math.sqrt(3) / 2 * math.sin(math.radians(latitude)))
    slope = a + 3 * b * t**2 + 7 * c * t**6 + 9 * d * t**8
    x = 2 / math.sqrt(3) * math.radians(longitude - WESTERN_EDGE - 180) * math.cos(t) / slope
    y = a * t + b * t**3 + c * t**7 + d * t**9
    return (x + 2.54) * WIDTH / 5.25, (1.33 - y) * WIDTH / 5.25


def shapes(
    package: str, file: str, layer: str, simplify: Callable[[Ring], Ring]
) -> Iterator[tuple[Any, list[Ring]]]:
    """Each polygon of a TopoJSON layer. Shared borders are simplified once, so that they still meet."""
    with tarfile.open(package) as archive:
        topology = json.load(archive.extractfile(f"package/{file}") or sys.exit(f"{package} has no {file}"))
    (wide, high), (left, top) = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = []
    for arc in topology["arcs"]:
        steps = zip(accumulate(x for x, _ in arc), accumulate(y for _, y in arc), strict=True)
        arcs.append(simplify([(x * wide + left, y * high + top) for x, y in steps]))
    for shape in topology["objects"][layer]["geometries"]:
        for polygon in shape["arcs"] if shape["type"] == "MultiPolygon" else [shape["arcs"]]:
            rings = [
                [p for at in ring for p in (arcs[at] if at >= 0 else arcs[~at][::-1])] for ring in polygon
            ]
            yield shape, [ring for ring in rings if len(set(ring)) > 2]


def path(ring: Ring) -> str:
    points = [(round(x), round(y)) for x, y in ring]
    steps = [f"{x - px} {y - py}" for (px, py), (x, y) in pairwise(points) if (px, py) != (x, y)]
    return f"M{points[0][0]} {points[0][1]}l{' '.join(steps[:-1])}z".replace(" -", "-") if steps[2:] else ""


def write(name: str, areas: dict[str, list[Ring]], capitals: dict[str, Point]) -> None:
    with (HERE / name).open("w") as out:
        for key in sorted(areas.keys() | capitals.keys()):
            largest = max(map(Polygon, areas[key]), key=lambda shape: shape.area, default=Polygon())
            if largest.area < SMALL:
                kind, (x, y) = "dot", capitals.get(key) or largest.centroid.coords[0]
            else:
                middle = polylabel(largest)
                kind = "roomy" if largest.exterior.distance(middle) > CRAMPED else "cramped"
                x, y = middle.coords[0]
            print(key, kind, round(x), round(y), "".join(map(path, areas[key])), sep="\t", file=out)


def world(package: str) -> None:
    areas: dict[str, list[Ring]] = defaultdict(list)
    for shape, rings in shapes(package, "countries-110m.json", "countries", lambda arc: thin(arc, 0.2)):
        code = UNCODED.get(shape["properties"]["name"]) or pycountry.countries.lookup(shape["id"]).alpha_2
        if code == "AQ" or not rings:
            continue
        if code in ("RU", "FJ"):
            rings = [[(x % 360, y) for x, y in ring] for ring in rings]
        parts = (part for part, at in PARTS.items() if contains_xy(Polygon(rings[0]), *at))
        areas[next(parts, code)] += [[equal_earth(*point) for point in ring] for ring in rings]
    capitals = {}
    for line in (HERE / "../../domain/places/places.tsv").read_text().splitlines():
        code, _, *degrees = line.split("\t")
        if len(code) == 2 and degrees:
            longitude = (float(degrees[1]) - WESTERN_EDGE) % 360 + WESTERN_EDGE
            capitals[code] = equal_earth(longitude, float(degrees[0]))
    write("world.tsv", areas, capitals)


def states(package: str) -> None:
    def scaled(arc: Ring) -> Ring:
        return thin([((x + 58) * WIDTH / 1020, y * WIDTH / 1020) for x, y in arc], TOLERANCE)

    areas: dict[str, list[Ring]] = defaultdict(list)
    for shape, rings in shapes(package, "states-albers-10m.json", "states", scaled):
        areas[shape["properties"]["name"]] += rings
    write("states.tsv", areas, {})


def thin(arc: Ring, tolerance: float) -> Ring:
    return list(LineString(arc).simplify(tolerance).coords)


if __name__ == "__main__":
    world(sys.argv[1])
    states(sys.argv[2])
