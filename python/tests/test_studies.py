"""visible, the sun and the studies: against plain geometry, and against the command."""

import csv
import datetime
import itertools
import json
import pickle
import zoneinfo

import gnomon
import numpy as np
import pytest
from models import write_model

PARIS = {"place": (48.86, 2.35), "zone": "Europe/Paris"}
UP = (0, 1, 0)
CORNERS = np.array(list(itertools.product([-0.5, 0.5], repeat=3)))


@pytest.fixture
def crate(model):
    with gnomon.Scene(model, hide="Lid", device="cpu", size=(48, 48)) as scene:
        yield scene


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Another design, a neighbour, and three days of weather."""
    folder = tmp_path_factory.mktemp("site")
    one = {"scenes": [{"nodes": [0]}], "animations": []}
    write_model(folder / "other.glb", nodes=[{"mesh": 0, "translation": [0.3, 1.2, 0]}], **one)
    tower = {"name": "Tower", "mesh": 0, "translation": [0, 0, 2], "scale": [1, 5, 1]}
    shed = {"name": "Shed", "mesh": 0, "translation": [2, 0, 0]}
    write_model(folder / "street.glb", nodes=[tower, shed], scenes=[{"nodes": [0, 1]}], animations=[])
    lines = ["LOCATION,Paris,-,FRA,-,0,48.86,2.35,1.0,35", "DATA PERIODS,1,1,Data,Sunday,6/20,6/22"]
    for day, hour in itertools.product(range(20, 23), range(1, 25)):
        light = round(max(0, 700 - 95 * abs(hour - 13.4)))
        lines.append(f"2020,6,{day},{hour},0,-,9,9,50,99999,0,0,0,{light},9999,9999" + ",0" * 19)
    (folder / "paris.epw").write_text("\n".join(lines) + "\n")
    return folder


def assert_is_the_commands(study, command, tmp_path, *words):
    command("study", *words, "--device=cpu", "-o", tmp_path / "table.csv")
    with (tmp_path / "table.csv").open() as file:
        header, *rows = csv.reader(file)
    assert list(study) == header
    for name, cells in zip(header, zip(*rows, strict=True), strict=True):
        column = study[name].ravel()
        if name == "surface":
            assert tuple(column) == cells
        else:
            np.testing.assert_array_equal(column, np.array([c or "nan" for c in cells], column.dtype), name)
    assert all(len(np.unique(study[name])) > 2 for name in study.results)


def test_a_boxs_corners_see_all_but_the_box(crate):
    directions = np.random.default_rng(1).normal(size=(5, 40, 3))
    seen = crate.visible(CORNERS.reshape(2, 4, 3).astype(np.float32), directions)
    assert seen.dtype == bool and seen.shape == (2, 4, 5, 40) and seen.flags.owndata
    leaves = (CORNERS[:, None, None] * directions > 0).any(axis=-1)
    assert (seen.reshape(leaves.shape) == leaves).all()
    faced = crate.transmittance(CORNERS, directions * 1e200, normals=CORNERS)
    assert faced.dtype == np.float32 and (faced == (np.tensordot(CORNERS, directions, (1, 2)) > 0)).all()


def test_points_from_a_depth_map_match_the_pictures_shadows(model):
    """A camera that looks straight down from far off gives points that have strayed from their surfaces."""
    pose = {"eye": (0, 12, 0), "target": (0, 0, 0), "ortho": 1.5, "size": (48, 48), "samples": 1}
    with gnomon.Scene(model, device="cpu", ground=False, sun=(90, 40), **pose) as scene:
        views = scene.render(show=["depth", "light", "ids"])
        along = (np.arange(48, dtype=np.float32) - 23.5) * np.float32(1.5 / 48)
        x, z = np.meshgrid(along, along)
        covered = views["ids"] > 0
        points = np.stack([x, 12 - views["depth"], z], axis=-1)[covered]
        lit = scene.visible(points, (np.cos(np.radians(40)), np.sin(np.radians(40)), 0))
        assert points.dtype == np.float32 and 0.1 < lit.mean() < 0.95
        assert (lit == (views["light"][covered] > 0.5)).all()
        assert scene.visible(points, UP).all() and not scene.visible(points, (0, -1, 0)).any()


def test_glass_is_seen_through_and_passes_its_share(model):
    with gnomon.Scene(model, glass="Lid", device="cpu") as scene:
        assert scene.visible((0, 0.5, 0), UP).shape == ()
        assert scene.visible((0, 0.5, 0), UP) and 0 < scene.transmittance((0, 0.5, 0), UP) < 1


def test_rays_ignore_the_last_renders_ground_and_pose(model):
    under_lid, sideways = (-1, 0.7, 0), (1, 0, 0)
    with gnomon.Scene(model, device="cpu", size=(8, 8)) as scene:
        assert not scene.visible(under_lid, sideways)
        scene.render(ground=True, time=1)
        assert scene.visible((3, 0, 0), (0, -1, 0)) and not scene.visible(under_lid, sideways)
        assert scene.visible(under_lid, sideways, time=1)


def test_rays_and_grids_follow_edits():
    def seen():
        return scene.visible([(0, 0, 0), (5, 0, 0)], UP).tolist()

    scene = gnomon.Scene(device="cpu", size=(8, 8))
    roof = scene.add_mesh([(-1, 1, -1), (0, 1, 2), (1, 1, -1)], name="Roof")
    assert seen() == [False, True]
    scene.render()
    other, moved = roof.copy(), np.eye(4)
    moved[0, 3] = 5
    other.pose = moved
    assert seen() == [False, False]
    roof.remove()
    assert seen() == [True, False]
    study = scene.study(measure="sky_view", grid=9)
    assert study.areas.sum() == pytest.approx(3) and (study["x"] > 4).all() and (study["sky_view"] == 1).all()


def test_empty_arrays_give_empty_results(crate):
    assert crate.visible([], CORNERS).shape == (0, 8)
    assert crate.transmittance(CORNERS, np.empty((2, 0, 3)), UP).shape == (8, 2, 0)
    assert crate.study(np.empty((0, 3)), UP, measure="vsc")["vsc"].shape == (0,)
    assert gnomon.sun((0, 0), np.array([], "datetime64[s]"), zone="UTC").direction.shape == (0, 3)
    assert gnomon.Scene(device="cpu").visible(CORNERS, UP).all()


@pytest.mark.parametrize(
    "call, kind, message",
    [
        (lambda s: s.visible(np.zeros((4, 2)), UP), ValueError, r"points .* \(\.\.\., 3\), not \(4, 2\)"),
        (lambda s: s.visible(UP, "up"), TypeError, "directions must be numbers .* not str"),
        (lambda s: s.visible([[UP, (0, 0, np.nan)]], UP), ValueError, r"points\[0, 1, 2\] is nan"),
        (lambda s: s.visible(UP, [UP, (0, 0, 0)]), ValueError, r"directions\[1\] is \(0, 0, 0\)"),
        (lambda s: s.visible(CORNERS, UP, CORNERS[:2]), ValueError, r"shape of points, \(8, 3\)"),
        (lambda s: s.visible(UP, UP, devise="cpu"), TypeError, "did you mean 'device'"),
        (lambda s: s.transmittance(*np.ones((2, 2 * 10**6, 3))), MemoryError, "GB"),
        (lambda s: s.study(grid=1), ValueError, "needs measure="),
        (lambda s: s.study(measure="vsc"), ValueError, "needs sensors"),
        (lambda s: s.study(CORNERS, measure="vsc"), ValueError, "needs normals"),
        (lambda s: s.study(CORNERS, UP, grid=1, measure="vsc"), ValueError, "cannot go with grid="),
        (lambda s: s.study(grid=1, measure="sun_hours", **PARIS), ValueError, "needs from_="),
        (lambda s: s.study(grid=1, measure="vsc", hide="Crate"), ValueError, r"give it to Scene\(\)"),
        (lambda s: s.study(grid=1, measure="vsc", context=[3]), TypeError, "paths or Scenes"),
        (lambda s: s.study(grid=1, measure="vsc", against="none.glb"), FileNotFoundError, "none.glb"),
        (lambda s: gnomon.sun((0, 0), np.datetime64("2026-01-01T12")), ValueError, "no time zone"),
        (lambda s: gnomon.sun((0, 0), np.array(["2026", "NaT"], "M8[s]")), ValueError, r"at\[1\] is NaT"),
        (lambda s: gnomon.sun((0, 0), 12), TypeError, "at= takes datetimes"),
    ],
)
def test_misuse_says_what_was_expected(crate, call, kind, message):
    with pytest.raises(kind, match=message):
        call(crate)


def test_the_sun_is_the_commands_for_every_form_of_a_time(command):
    span = "2026-03-28T12:00/2026-03-29T12:00/1d"
    words = ["--place=48.86,2.35", "--zone=Europe/Paris", "--north=20", "--json", "--at", span]
    wanted = json.loads(command("sun", *words))["times"]
    noons = [datetime.datetime.fromisoformat(f"2026-03-{day}T12:00") for day in (28, 29)]
    aware = [noon.replace(tzinfo=zoneinfo.ZoneInfo("Europe/Paris")) for noon in noons]
    for at, zone in (span, PARIS), (noons, PARIS), (np.array(noons, "M8[ns]"), PARIS), (aware, {}):
        sun = gnomon.sun(PARIS["place"], at, zone=zone.get("zone"), north=20)
        assert (sun.time == np.array(["2026-03-28T11", "2026-03-29T10"], "M8")).all()
        for name in "azimuth", "elevation", "true_elevation":
            np.testing.assert_allclose(getattr(sun, name), [t[name] for t in wanted], atol=1e-6)
    x, y, z = sun.direction.T
    np.testing.assert_allclose(np.degrees(np.arctan2(x, -z)) % 360, sun.azimuth + 20)
    np.testing.assert_allclose(np.degrees(np.arcsin(y)), sun.elevation)
    one = gnomon.sun(PARIS["place"], aware[1])
    assert isinstance(one.azimuth, float) and one.azimuth == sun.azimuth[1] and one.direction.shape == (3,)


def test_the_suns_directions_give_a_studys_hours(crate):
    steps = np.datetime64("2026-03-21T00:30") + np.arange(24).reshape(2, 12) * np.timedelta64(1, "h")
    sun = gnomon.sun(at=steps, north=20, **PARIS)
    points = CORNERS * (2, 1, 2) - (0, 0.2, 0)
    hours = crate.visible(points, sun.direction[sun.elevation > 0], UP).sum(axis=-1)
    study = crate.study(points, UP, measure="sun_hours", from_="2026-03-21", step=60, north=20, **PARIS)
    assert (study["sun_hours"] == hours).all() and len(set(hours)) > 1


@pytest.mark.filterwarnings("ignore::gnomon.FileWarning")
def test_a_grid_has_the_commands_table(model, files, command, tmp_path):
    paths = {"against": files / "other.glb", "context": files / "street.glb", "weather": files / "paris.epw"}
    options = dict(grid=0.6, up="z", north=20, albedo=0.4, step=30, hide="Shed", **paths)
    words = [f"--{keyword}={value}" for keyword, value in options.items()]
    study = gnomon.study(model, measure=["irradiation", "sun_hours"], device="cpu", **options)
    assert_is_the_commands(study, command, tmp_path, model, "--measure=irradiation,sun-hours", *words)
    assert study.surface_names == ("Crate", "Lid") and study.areas[
        study.surfaces == 0
    ].sum() == pytest.approx(6)
    assert (pickle.loads(pickle.dumps(study)).positions[:, 2] == study["z"]).all()


def test_a_rendered_scene_has_the_commands_table(model, files, command, tmp_path):
    dates = {"from_": datetime.date(2026, 3, 28), "to": np.datetime64("2026-10-30"), "step": 90}
    words = [model, "--measure=sun-hours", "--from=2026-03-28", "--to=2026-10-30", "--step=90", "--grid=0.4"]
    words += ["--place=48.86,2.35", "--zone=Europe/Paris", "--context", files / "street.glb"]
    scene, street = gnomon.Scene(model, device="cpu", **PARIS), gnomon.Scene(files / "street.glb")
    scene.render(size=(8, 8), ground=True, time=1)
    street.render(size=(8, 8), ground=True, device="cpu")
    for keywords in {}, {"on": "Crate", "plane": 0.55}:
        study = scene.study(measure="sun_hours", grid=0.4, context=street, **dates, **keywords)
        assert_is_the_commands(study, command, tmp_path, *words, *(f"--{k}={v}" for k, v in keywords.items()))


def test_arrays_and_a_file_of_points_have_the_commands_table(crate, model, command, tmp_path):
    rows = np.random.default_rng(2).normal(size=(2, 5, 6))
    path = tmp_path / "points.pts"
    np.savetxt(path, rows.reshape(-1, 6))
    words = [model, "--hide=Lid", "--measure=vsc,sky-view", "--up=z", "--points", path]
    for sensors in (path,), (rows[..., :3], rows[..., 3:]):
        study = crate.study(*sensors, measure=["vsc", "sky_view"], up="z")
        assert_is_the_commands(study, command, tmp_path, *words)
    assert study["vsc"].shape == (2, 5) and study.areas is None


def test_ctrl_c_stops_a_study(script):
    """It would take minutes, and the next call would wait for it."""
    script("""
        import os, signal, gnomon
        scene = gnomon.Scene(MODEL, device="cpu", threads=1)
        year = dict(place=(0, 0), from_="2026-01-01", to="2026-12-31", step=5)
        run = gnomon._c.gnp_run_study
        gnomon._c.gnp_run_study = lambda *arguments: (os.kill(os.getpid(), signal.SIGINT), run(*arguments))
        try:
            scene.study(measure="sun_hours", grid=0.002, plane=2, **year)
            raise SystemExit("it was not stopped")
        except KeyboardInterrupt:
            assert scene.visible((0, 5, 0), (0, 1, 0))
    """)
