"""A scene from render to render."""

import collections
import gc
import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import gnomon
import numpy as np
import pytest
from models import write_model

SIZE = (32, 18)


@pytest.fixture
def scene(model):
    with gnomon.Scene(model, size=SIZE) as scene:
        yield scene


@pytest.mark.parametrize(
    "keywords",
    [
        {"view": "top"},
        {"eye": (3, 1, 0), "target": (0, 0, 0)},
        {"fov": 20},
        {"time": 0.9},
        {"turn_sun": (90, 20)},
        {"key": 5e5},
        {"brighten": 1},
        {"samples": 1},
        {"size": (16, 9)},
        {"background": "black"},
        {"show": "light", "show_light": 0},
    ],
    ids=lambda keywords: next(iter(keywords)),
)
def test_a_later_keyword_is_honoured_and_leaves_no_trace(scene, keywords):
    first = scene.render()
    assert not np.array_equal(scene.render(**keywords), first)
    assert np.array_equal(scene.render(), first)


FRAMINGS = [
    {},
    {"view": "top"},
    {"turntable": 2},
    {"turntable": 3, "eye": (3, 1, 0), "target": (1, 0, 0)},
    {"ortho": True},
    {"margin": 0.3},
    {"eye": (3, 1, 0)},
    {"target": (0, 1, 0)},
    {"fov": 20},
    {"size": (9, 16)},
    {"key": 5e3},
    {"camera": "auto"},
]
SMALL = {"size": (16, 9), "samples": 1, "device": "cpu"}


def write_filmed(path):
    lens = {"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}
    nodes = [{"mesh": 0}, {"mesh": 1}, *({"camera": i, "translation": [i, 0, 4]} for i in (0, 1))]
    cameras = [{**lens, "name": "Near"}, {**lens, "name": "Side"}]
    return write_model(path, cameras=cameras, nodes=nodes, scenes=[{"nodes": [0, 2, 3]}])


@pytest.mark.parametrize("has_cameras", [False, True])
def test_framings_in_any_order_are_the_commands(has_cameras, model, tmp_path):
    path = write_filmed(tmp_path / "a.glb") if has_cameras else model
    calls = FRAMINGS + [{"camera": "side"}] * has_cameras
    fresh = [gnomon.render(path, **{**SMALL, **call}) for call in calls]
    chance = random.Random(1)
    for first in [*calls, {"camera": gnomon.Camera.look_at((2, 2, 3), (0, 0, 0))}]:
        scene = gnomon.Scene(path, **SMALL)
        scene.render(**first)
        for i in [*chance.sample(range(len(calls)), 2), 0]:
            assert np.array_equal(scene.render(**calls[i]), fresh[i]), (first, calls[i])


def test_placed_cameras_keep_the_first_exposure(model):
    scene, near = gnomon.Scene(model, **SMALL), gnomon.Camera.look_at((0, 0, 0.8), (0, 0, 0))
    scene.add_light("point", position=(0, 0, 1), intensity=5)
    first = scene.render(near, ground=True)
    for call in FRAMINGS:
        scene.render(**call)
        assert np.array_equal(scene.render(near), first), call
    assert np.allclose(scene.render(near, ground=False), first, atol=8)


@pytest.mark.parametrize(
    ("default", "call"),
    [({"ortho": True}, {"fov": 20}), ({"fov": 20}, {"ortho": True})]
    + [({"camera": 1}, call) for call in ({"ortho": True}, {"margin": 0.3}, {"target": (0, 1, 0)})],
)
def test_a_calls_lens_displaces_the_scenes(default, call, tmp_path):
    path = write_filmed(tmp_path / "a.glb")
    scene = gnomon.Scene(path, **SMALL, **default)
    assert np.array_equal(scene.render(**call), gnomon.render(path, **SMALL, **call))


def test_cameras_and_any_output_can_be_a_scenes_defaults(model):
    camera = gnomon.Camera.look_at((2, 2, 3), (0, 0, 0), size=(8, 6))
    defaults = {"camera": camera, "show": "linear", "ortho": False}
    scene = gnomon.Scene(model, **defaults)
    assert np.array_equal(scene.render(), gnomon.render(model, **defaults))
    assert scene.render(view="top", size=SIZE).shape == (18, 32, 4)
    assert scene.visible((0, 9, 0), (0, 1, 0), time=0.5)
    cameras = collections.deque([camera] * 3)
    batches = gnomon.Scene(model, cameras=cameras, size=(4, 3)).render_batches(batch_size=2)
    cameras.clear()
    assert [batch.shape for batch in batches] == [(2, 3, 4, 4), (1, 3, 4, 4)]


def test_a_later_fov_is_refused_for_a_files_orthographic_camera(tmp_path):
    lens = {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.1, "zfar": 9}}
    nodes = [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 4]}]
    scene = gnomon.Scene(write_model(tmp_path / "a.glb", cameras=[lens], nodes=nodes), **SMALL)
    first = scene.render()
    with pytest.raises(gnomon.Error, match="no field of view"):
        scene.render(fov=20)
    assert np.array_equal(scene.render(), first)


def test_a_time_displaces_the_scenes_turned_sun(model):
    noon = {"at": "2026-06-21T12:00Z", "place": (50, 0), "size": SIZE}
    assert np.array_equal(gnomon.Scene(model, turn_sun=(90, 9)).render(**noon), gnomon.render(model, **noon))


def test_a_scene_outlives_its_file(tmp_path):
    scene = gnomon.Scene(write_model(tmp_path / "a.glb"))
    (tmp_path / "a.glb").unlink()
    assert scene.info.variants == ("Cherry", "Lime")


@pytest.mark.parametrize("keywords", [{"variant": 0}, {"hide": np.array(["a", "b"])}])
def test_a_scene_with_no_file_refuses_a_files_keywords(keywords):
    with pytest.raises(ValueError, match="read from a file"):
        gnomon.Scene(**keywords)


def test_later_views_and_times_are_the_commands(model):
    scene = gnomon.Scene(model, size=SIZE, view="front")
    scene.render()
    assert np.array_equal(scene.render(view="top"), gnomon.render(model, size=SIZE, view="top"))
    times = ["2026-06-21T12:00Z", "2026-06-21T18:00Z"]
    scene = gnomon.Scene(model, size=SIZE, place=(50, 0))
    expected = gnomon.render(model, size=SIZE, place=(50, 0), at=times)
    assert np.array_equal([scene.render(at=time) for time in times], expected)


def test_a_later_render_takes_another_of_the_files_cameras(tmp_path):
    path = write_filmed(tmp_path / "a.glb")
    scene = gnomon.Scene(path, size=SIZE, show="depth")
    assert scene.info.cameras == ("Near", "Side")
    first = scene.render()
    assert np.array_equal(scene.render(camera="side"), gnomon.render(path, size=SIZE, show="depth", camera=1))
    assert np.array_equal(scene.render(), first)
    aimed = {"camera": "auto", "eye": (3, 1, 0), "target": (0, 0, 0)}
    for keywords in {"camera": "auto"}, aimed, {"view": "top"}, {"views": 2}:
        expected = gnomon.render(path, size=SIZE, show="depth", **keywords)
        assert np.array_equal(scene.render(**keywords), expected)
        assert np.array_equal(scene.render(), first)


@pytest.mark.parametrize(
    "keywords",
    [
        {"hide": "Lid"},
        {"studio": True},
        {"lamp": (0, 3, 0, 10)},
        {"at": "2026-06-21T12:00Z", "place": (0, 0)},
        {"output": "a.png"},
    ],
    ids=lambda keywords: next(iter(keywords)),
)
def test_a_keyword_that_comes_too_late_is_refused(scene, keywords):
    scene.render()
    with pytest.raises(ValueError, match=f"^{next(iter(keywords))}= "):
        scene.render(**keywords)


@pytest.mark.parametrize(
    "keywords",
    [
        {"views": 3},
        {"views": 2, "fov": 60, "size": (12, 24)},
        {"views": 2, "ground": True},
        {"view": ["left", "top"], "size": (12, 24)},
        {"turntable": 2},
        {"ortho": True},
        {"margin": 0.3},
        {"eye": (3, 1, 0)},
        {"target": (0, 1, 0)},
        {"ground": False},
    ],
    ids=lambda keywords: "-".join(keywords),
)
def test_a_framing_after_a_preview_is_the_commands(scene, model, keywords, tmp_path):
    preview, job = scene.render(), {"size": SIZE, "show": ["picture", "depth", "ids"], **keywords}
    later = scene.render(**job, poses=tmp_path / "later.json")
    fresh = gnomon.render(model, **job, poses=tmp_path / "fresh.json")
    assert all(np.array_equal(later[word], fresh[word]) for word in fresh)
    assert (tmp_path / "later.json").read_text() == (tmp_path / "fresh.json").read_text()
    assert np.array_equal(scene.render(), preview)


def test_views_frame_what_the_scene_holds_now(model):
    def build(scale):
        scene = gnomon.Scene(size=SIZE, views=2, show="depth")
        return scene, scene.add_model(model, np.diag([scale, scale, scale, 1]))

    scene, crate = build(1)
    scene.render()
    crate.pose = np.diag([8, 8, 8, 1])
    assert np.array_equal(scene.render(), build(8)[0].render())


def test_each_render_may_have_its_own_sun(scene, model):
    first = scene.render(sun=(90, 30), north=40, show="light")
    for sun in (200, 50), (300, 15):
        expected = gnomon.render(model, size=SIZE, sun=sun, north=40, show="light")
        assert not np.array_equal(expected, first)
        assert np.allclose(scene.render(sun=sun, show="light"), expected, atol=1e-6)
    with pytest.raises(ValueError, match="both turn the sun"):
        scene.render(sun=(0, 10), turn_sun=(0, 20))

    night = gnomon.Scene(model, size=SIZE)
    night.add_light("point", position=(0, 3, 0))
    night.render()
    with pytest.raises(ValueError, match=r'add_light\("sun"\) and then meter\(\)'):
        night.render(sun=(90, 30))
    night.add_light("sun")
    night.meter()
    assert not np.array_equal(night.render(sun=(90, 30)), night.render(sun=(270, 30)))


def test_the_first_renders_staging_stays(scene):
    first = scene.render(sun=(90, 30), ground=False)
    assert np.array_equal(scene.render(), first)
    assert np.array_equal(scene.render(sun=np.array([90.0, 30.0])), first)


def test_a_render_that_fails_leaves_the_scene_as_it_was(scene, model):
    with pytest.raises(ValueError, match="no light 'Moon'"):
        scene.render(lamp=(0, 3, 0, 10), no_shadow="Moon")
    assert np.array_equal(scene.render(), gnomon.render(model, size=SIZE))


def test_outputs_have_their_shapes_and_names(scene):
    words = ["picture", "linear", "depth", "camera_normals", "ids", "material_ids"]
    views = scene.render(turntable=2, show=words)
    assert list(views) == words
    kinds = [(a.shape[3:], a.dtype.name) for a in views.values()]
    assert kinds == [
        ((4,), "uint8"),
        ((4,), "float32"),
        ((), "float32"),
        ((3,), "float32"),
        *[((), "int32")] * 2,
    ]
    assert all(a.shape[:3] == (2, 18, 32) and a.flags.owndata for a in views.values())
    assert all(np.array_equal(scene.render(turntable=2, show=word), views[word]) for word in words)
    assert views.names["ids"] == (None, "Crate", "Lid", "ground")
    red = views["picture"][..., 0] > 2.0 * views["picture"][..., 2]
    assert views.names["material_ids"][np.bincount(views["material_ids"][red]).argmax()] == "Red"


def test_the_cameras_of_views_draw_them_again(scene):
    views = scene.render(turntable=3, show=["depth"])
    cameras, depth = pickle.loads(pickle.dumps(views)).cameras, views["depth"]
    assert np.allclose(scene.render(cameras, show="depth"), depth, rtol=1e-4)
    assert np.allclose(scene.render(cameras[1], show="depth"), depth[1], rtol=1e-4)
    assert scene.render([]).shape == (0, 18, 32, 4)
    film = scene.render(cameras[1], frames=(0, 1), fps=1, show="depth")
    assert np.allclose(film[0], depth[1], rtol=1e-4)
    assert np.array_equal(film[1], scene.render(cameras[1], time=1, show="depth"))
    assert not np.array_equal(film[0], film[1])
    with pytest.raises(ValueError, match="view= cannot go with a Camera"):
        scene.render(cameras, view="top")
    with pytest.raises(ValueError, match="2 frames, but 3 cameras"):
        scene.render(cameras, frames=(0, 1))
    with pytest.raises(TypeError, match="Camera"):
        scene.render([np.eye(4)])


def test_a_turned_models_cameras_are_in_its_own_space(scene):
    views = scene.render(turntable=3, turn_model=True, show=["depth"])
    assert not np.allclose(views["depth"][0], views["depth"][1], rtol=1e-4)
    assert np.allclose(scene.render(views.cameras, show="depth"), views["depth"], rtol=1e-4)


def test_a_call_displaces_the_scenes_own_sequence(model):
    scene = gnomon.Scene(model, size=SIZE, views=3)
    sphere = scene.render()
    assert scene.render(eye=(3, 1, 0), target=(0, 0, 0)).shape == (18, 32, 4)
    assert len(scene.render(turntable=2)) == 2
    assert np.array_equal(scene.render(view="top"), gnomon.render(model, size=SIZE, view="top", ground=False))
    with pytest.raises(ValueError, match='^ground="on" comes too late'):
        scene.render(ground=True)
    assert np.array_equal(scene.render(), sphere)


def test_batches_are_the_parts_of_the_whole(scene):
    job = {"turntable": 3, "view": ["front", "top"]}
    whole = scene.render(show=["picture"], **job)
    batches = list(scene.render_batches(batch_size=4, **job))
    assert [len(batch) for batch in batches] == [4, 2]
    assert np.array_equal(np.concatenate(batches), whole["picture"])
    listed = np.concatenate(list(scene.render_batches(whole.cameras, batch_size=5)))
    endless = scene.render_batches(itertools.cycle(whole.cameras), batch_size=6)
    assert np.array_equal(next(endless), listed) and np.array_equal(next(endless), listed)
    assert len(next(scene.render_batches(turntable=10**7, batch_size=2))) == 2


def test_info(scene):
    info = scene.info
    assert (info.triangle_count, info.instance_count, info.light_count) == (24, 2, 0)
    assert (info.animations, info.variants) == ((("Open", 1.0),), ("Cherry", "Lime"))
    assert np.allclose(info.bounds, [[-0.5, -0.5, -0.5], [0.6, 0.8, 0.5]])
    scene.render()  # The ground that this adds is no part of the model.
    assert np.array_equal(scene.info.bounds, info.bounds)
    assert gnomon.Scene().info.bounds is None


def test_arrays_outlive_a_closed_scene(scene):
    picture = scene.render()
    copy = picture.copy()
    scene.close()
    scene.close()
    gc.collect()
    assert np.array_equal(picture, copy)
    for use in scene.render, lambda: scene.info:
        with pytest.raises(ValueError, match="closed"):
            use()


def test_threads_share_a_scene_and_the_device(scene, model):
    scene.render()
    sides = ["front", "top", "left", "back"]

    def draw(i):
        own = gnomon.Scene(model, size=SIZE)
        own.cycle = own  # The collector then frees it, on any thread.
        # Each number of threads has a device of its own.
        varied = {"view": sides[i % 4], "size": (32, 18 + i % 3), "threads": 1 + i % 2, "device": "cpu"}
        return (scene if i % 5 else own).render(**varied).tobytes()

    expected = [draw(i) for i in range(24)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(24))) == expected


def test_devices_end_with_the_cpu():
    devices = gnomon.devices()
    assert devices[-1].kind == "CPU" and "Embree" in devices[-1].name
    assert sum(device.is_default for device in devices) == 1
