"""What a newcomer tries first either works, or fails with the way that does."""

import warnings
from types import SimpleNamespace

import gnomon
import numpy as np
import pytest

SIZE = (32, 18)
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
UP = (0, 1, 0)


def test_fields_take_augmented_assignment(model):
    scene = gnomon.Scene(model)
    lid, lamp = scene.find_object("Lid"), scene.add_light("point", position=(0, 2, 0))
    before = lid.position
    lid.position += (1, 0, 0)
    lid.position -= (0, 1, 0)
    lid.pose *= (2, 1, 1, 1)
    lamp.position *= 3
    lamp.position /= 2
    assert np.allclose([before, lid.position, lamp.position], [(0.2, 0.7, 0), (1.2, -0.3, 0), (0, 3, 0)])
    assert np.isclose(lid.pose[0, 0], 1.6)
    assert type(lid.position + 1) is np.ndarray and repr(lamp.position) == "array([0., 3., 0.])"
    with pytest.raises(ValueError, match="read-only"):
        lid.pose[:3, 3] += 1
    own = same = lid.pose.copy()
    own[:3, 3] += 1
    own *= 2
    assert np.allclose(same[:3, 3], (4.4, 1.4, 2))


def test_folders_that_are_not_there_yet_are_made(model, tmp_path):
    job = {"size": SIZE, "views": 2, "device": "cpu"}
    paths = gnomon.render(model, output=tmp_path / "set", **job)
    assert [path.parent for path in paths] == [tmp_path / "set"] * 2
    gnomon.render(model, poses=tmp_path / "new/dir/t.json", **job)
    assert len(gnomon.read_cameras(tmp_path / "new/dir/t.json")) == 2


def test_a_lights_handle_picks_it_though_staging_renumbers_it(model):
    def build():
        scene = gnomon.Scene(model, size=SIZE, sun=(90, 30), show="light")
        scene.add_light("sun")
        return scene, scene.add_light("point", position=(-2, 3, 0), name="lamp")

    (scene, lamp), (named, _) = build(), build()
    expected = named.render(show_light="lamp")
    assert np.array_equal(scene.render(show_light=lamp), expected)
    assert not np.array_equal(scene.render(show_light=1), expected)
    with pytest.raises(ValueError, match="another scene"):
        named.render(show_light=lamp)


def test_data_with_z_up_and_its_camera_are_turned_alike():
    camera = gnomon.Camera.look_at((1, 1, 3), (0, 0, 0), up=(0, 0, 1), size=SIZE, convention="opencv")
    turned = gnomon.Camera(gnomon.FROM_Z_UP @ camera.pose, camera.K, SIZE, convention="opencv")
    scene = gnomon.Scene()
    floor = scene.add_mesh(TRIANGLE, pose=gnomon.FROM_Z_UP)
    seen = scene.render(turned, show=["depth", "ids", "normals"])
    mask = seen["ids"] == floor.id
    assert mask.any() and np.allclose(seen["normals"][mask], UP, atol=1e-6)
    assert np.allclose(camera.unproject(seen["depth"])[mask][:, 2], 0, atol=1e-5)


@pytest.mark.parametrize(
    ("guess", "remedy"),
    [
        (lambda m: gnomon.Scene().render(), r"add_mesh\(\) or add_model\(\)"),
        (lambda m: gnomon.Scene([m, m]), r"add_model\(\) takes each"),
        (lambda m: gnomon.Scene(m, up="z"), "FROM_Z_UP"),
        (lambda m: gnomon.render(m, up="z"), "FROM_Z_UP"),
        (lambda m: gnomon.render(m, show="rgb"), "did you mean 'picture'"),
        (lambda m: gnomon.render(m, show=["depth", "mask"]), "did you mean 'ids'"),
        (lambda m: gnomon.render(m, show="picture,depth"), r"did you mean \['picture', 'depth'\]"),
        (lambda m: gnomon.render(m, show=["linear"], output=m.parent / "a.exr"), "picture.exr"),
        (lambda m: gnomon.render(m, camera=np.eye(4)), r"gnomon.Camera\(pose"),
        (lambda m: gnomon.Scene().add_mesh(SimpleNamespace(vertices=TRIANGLE, faces=[])), r"add_model\(\)"),
        (lambda m: gnomon.Scene().add_mesh(TRIANGLE, uvs=np.eye(3, 2), texture="a.png"), "Image.open"),
        (lambda m: gnomon.Scene().add_mesh(TRIANGLE, pose=np.eye(3)), r"shape \(4, 4\)"),
        (lambda m: gnomon.Scene().add_light("point"), "needs a position"),
    ],
)
def test_a_wrong_guess_names_the_way(model, guess, remedy):
    with pytest.raises((gnomon.Error, TypeError), match=remedy):
        guess(model)


def test_an_obj_file_is_sent_to_trimesh(tmp_path):
    (path := tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.raises(gnomon.Error, match=r"trimesh\.load"):
        gnomon.render(path)


@pytest.mark.parametrize(
    ("point", "doubt"),
    [
        ((500, 2000, 0), "far outside the model"),
        ((0, 0, 0), "is 0 at every sensor"),
        ((0, 0, 0.85), 'up="z" would put them at it'),
    ],
)
def test_a_study_warns_of_a_likely_mistake(model, point, doubt):
    scene = gnomon.Scene(model, size=SIZE)
    scene.render()  # Its wide ground is no part of the model.
    for source in model, scene:
        with pytest.warns(gnomon.StudyWarning, match=doubt) as heard:
            gnomon.study(source, [point], UP, measure="sky_view")
        assert heard[0].filename == __file__


def test_a_sound_study_warns_of_nothing(model):
    far = gnomon.Scene()
    far.add_mesh(np.add(TRIANGLE, (500, 0, 0)))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        gnomon.study(model, [(0, 0.85, 0)], UP, measure="sky_view")
        gnomon.study(model, [(500, 0, 0.1)], UP, measure="sky_view", context=far)
        gnomon.study(model, grid=0.5, measure="sky_view")
