"""Measures how fast labelled views reach NumPy, and whether memory stays flat. It prints Markdown."""

from __future__ import annotations

import argparse
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gnomon

HELMET = "SciFiHelmet/SciFiHelmet.gltf"
GLASS = "GlassVaseFlowers/GlassVaseFlowers.gltf"
SHOW = ["picture", "depth", "normals", "ids"]
HARD: dict[str, Any] = {"size": (512, 512), "sun_angle": 0, "sky_rays": 0}
SMALL: dict[str, Any] = HARD | {"size": (64, 64)}

# Each has a title, a model, the scene's keywords, a number of views, and how many go in one call.
Case = tuple[str, str, dict[str, Any], int, int]
TARGETS: list[Case] = [
    ("Hard shadows", HELMET, HARD, 1000, 1000),
    ("The real-time sky", HELMET, HARD | {"sky_rays": 3}, 1000, 1000),
]
OTHERS: list[Case] = [
    ("The default soft sun and sky", HELMET, {"size": (512, 512)}, 200, 200),
    ("1 sample", HELMET, HARD | {"samples": 1}, 1000, 1000),
    ("16 samples", HELMET, HARD | {"samples": 16}, 50, 50),
    ("64 x 64", HELMET, SMALL, 1000, 1000),
    ("One view a call", HELMET, HARD, 200, 1),
    ("Glass", GLASS, HARD, 200, 200),
    ("The CPU device", HELMET, HARD | {"device": "cpu"}, 40, 40),
    ("The CPU device, 64 x 64", HELMET, SMALL | {"device": "cpu"}, 500, 500),
]


def views_a_second(scene: gnomon.Scene, count: int, in_a_call: int) -> float:
    """Gives the median of three runs. Each fills new arrays, and the clock stops before they are freed."""
    # This compiles the shaders, and wakes a GPU from its idle clocks.
    cameras = list(scene.render(views=count, show=SHOW).cameras)
    rates = []
    for _ in range(3):
        start = time.perf_counter()
        if in_a_call == 1:
            kept = [scene.render(camera, show=SHOW) for camera in cameras]
        else:
            kept = [scene.render(views=count, show=SHOW)]
        rates.append(count / (time.perf_counter() - start))
        del kept
    return statistics.median(rates)


def measure_speed(cases: list[Case], models: Path, common: dict[str, Any], shrink: int) -> None:
    print("| Case | Views | Views a second |\n|---|--:|--:|")
    for title, model, keywords, full_count, in_a_call in cases:
        count = max(full_count // shrink, 2)
        with gnomon.Scene(models / model, **(common | keywords)) as scene:
            print(f"| {title} | {count:,} | {views_a_second(scene, count, in_a_call):,.0f} |", flush=True)
    print()


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def print_memory(title: str, tenth: Callable[[], None]) -> None:
    """The first tenth of the work fills the caches, so growth counts from its end."""
    sizes = []
    for _ in range(10):
        tenth()
        sizes.append(resident_megabytes())
    print("| Resident MB | After a tenth | Halfway | At the end |\n|---|--:|--:|--:|")
    print(f"| {title} | {sizes[0]:.1f} | {sizes[4]:.1f} | {sizes[9]:.1f} |\n", flush=True)


def measure_frames(common: dict[str, Any], shrink: int) -> None:
    count = max(10_000 // shrink, 1)

    def tenth() -> None:
        for first in range(0, count, 100):
            scene.render(views=min(100, count - first), show=SHOW)

    with gnomon.Scene("shadows", **(common | SMALL)) as scene:
        print_memory(f"{10 * count:,} frames", tenth)


def measure_scenes(common: dict[str, Any], shrink: int) -> None:
    count = max(100 // shrink, 1)

    def tenth() -> None:
        for _ in range(count):
            with gnomon.Scene("shadows", **(common | SMALL)) as scene:
                scene.render(views=5, show=SHOW)

    print_memory(f"{10 * count:,} scenes", tenth)


def main() -> None:
    tables: dict[str, Callable[[dict[str, Any], int], None]] = {
        "targets": lambda common, shrink: measure_speed(TARGETS, flags.models, common, shrink),
        "others": lambda common, shrink: measure_speed(OTHERS, flags.models, common, shrink),
        "frames": measure_frames,
        "scenes": measure_scenes,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, required=True, help="the folder of models")
    parser.add_argument("--device", help="as for gnomon render")
    parser.add_argument(
        "--only", nargs="+", choices=tables, default=list(tables), help="the tables to measure"
    )
    parser.add_argument("--shrink", type=int, default=1, help="divide every count by this, for a quick trial")
    flags = parser.parse_args()
    if flags.shrink < 1:
        parser.error("--shrink must be 1 or more")
    for name in flags.only:
        tables[name]({"device": flags.device}, flags.shrink)


if __name__ == "__main__":
    main()
