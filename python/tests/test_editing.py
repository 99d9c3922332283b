"""Scenes from arrays, and the handles of objects and lights."""

import gc
import weakref

import gnomon
import numpy as np
import pytest
from models import write_model

SQUARE = np.array([[-1.0, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])
UVS = np.array([[0, 1], [0, 0], [1, 0], [1, 1]])  # From above, v runs up the picture.
TEXTURE = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]]).repeat(8, 0).repeat(8, 1)


def empty(**keywords):
    return gnomon.Scene(size=(16, 16), device="cpu", ground=False, sky_rays=0, **keywords)


def from_above(scene, show, middle=(0, 0, 0)):
    """Shows x and z from -4 to 4, two pixels to a unit, from a height of 10."""
    pose = np.array([[1.0, 0, 0, 0], [0, 0, 1, 10], [0, -1, 0, 0], [0, 0, 0, 1]])
    pose[:3, 3] += middle
    return scene.render(
        gnomon.Camera(pose, (2, 2, 8, 8), (16, 16), convention="opengl", orthographic=True), show=show
    )


def at(image, x, z):
    return image[int(2 * (z + 4)), int(2 * (x + 4))]


def moved(x, y, z):
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


def albedo_of(*arrays, **keywords):
    scene = empty()
    scene.add_mesh(*(arrays or (SQUARE, FACES)), **keywords)
    return from_above(scene, "albedo")


def test_arrays_may_have_any_type_and_layout():
    wanted = albedo_of()
    assert (wanted[..., 0] > 0).sum() == 16
    for vertices, faces in [
        (SQUARE.astype(np.int8), FACES.astype(np.uint8)),
        (np.asfortranarray(SQUARE, np.float16), FACES.astype(np.float32)),
        (SQUARE.astype(">f8").repeat(2, 1)[:, ::2], FACES.astype(">i2")[::-1]),
        (SQUARE.tolist(), [[0, 2, 1], [0, 2, 3]]),
        (SQUARE[FACES.ravel()], None),
    ]:
        assert np.array_equal(albedo_of(vertices, faces), wanted)


def test_map_coordinates_lose_nothing_even_with_a_stray_vertex():
    place = np.array([512345.678, 1234.567, -5412345.678])
    scene = empty()
    site = scene.add_mesh(np.vstack([SQUARE * 0.7 + place, [0, 0, 0]]), FACES)
    depth = from_above(scene, "depth", place + (0, 0, 0.06))
    assert np.allclose(depth[depth > 0], 10, atol=1e-5)
    assert np.array_equal(np.argwhere(depth > 0), [(row, column) for row in (6, 7, 8) for column in (7, 8)])
    assert np.array_equal(site.pose, np.eye(4)) and np.array_equal(site.instances[0].pose, np.eye(4))


@pytest.mark.parametrize(
    "keywords",
    [
        {"colors": (255, 128, 0)},
        {"colors": "#ff8000"},
        {"colors": [1, 128 / 255, 0, 1]},
        {"colors": np.uint16([65535, 128 * 257, 0])},
        {"colors": (1, 0.21586, 0), "color_space": "linear"},
        {"colors": np.uint8([[255, 128, 0, 255]] * 4)},
        {"face_colors": np.float32([[1, 128 / 255, 0]] * 2)},
        {"uvs": UVS, "texture": [[[1, 128 / 255, 0]]]},
        {"uvs": UVS, "texture": [[[1, 0.21586, 0]]], "color_space": "linear"},
        {"uvs": UVS, "texture": np.uint8([[255]]), "colors": (255, 128, 0)},
    ],
)
def test_every_form_of_colour_is_srgb(keywords):
    assert np.allclose(at(albedo_of(**keywords), 0, 0), (1, 0.21586, 0), atol=1e-3)


def test_each_face_keeps_its_own_colour():
    albedo = albedo_of(face_colors=[[1, 0, 0], [0, 0, 1]])
    assert np.allclose([at(albedo, -0.4, 0.1), at(albedo, 0.1, -0.4)], [[1, 0, 0], [0, 0, 1]])


def test_v_runs_up_unless_its_origin_is_the_top():
    upright = albedo_of(uvs=UVS, texture=TEXTURE)
    assert np.allclose([at(upright, -0.6, -0.6), at(upright, 0.6, -0.6)], [[1, 0, 0], [0, 1, 0]], atol=1e-3)
    assert np.allclose(albedo_of(uvs=UVS, texture=TEXTURE[::-1], uv_origin="top"), upright, atol=1e-4)
    inward = FACES[:, ::-1]
    corners = albedo_of(SQUARE, inward, uvs=UVS[inward], texture=TEXTURE, normals=[[0, 1, 0]] * 4)
    assert np.allclose(corners, upright, atol=1e-4)


def test_normals_hold_whichever_way_a_face_is_wound():
    scene = empty()
    scene.add_mesh(SQUARE, [[0, 1, 2], [0, 3, 2]], normals=[[3, 4, 0]] * 4)
    scene.add_mesh(SQUARE + (3, 0, 0), FACES[:, ::-1], double_sided=False)
    roof = [[-1, 0, -1], [-1, 0, 1], [0, 1, 0], [1, 0, 1], [1, 0, -1]]
    scene.add_mesh(roof, [[0, 1, 2], [3, 4, 2]], normals="smooth", pose=moved(-3, 0, 0))
    normals = from_above(scene, "normals")
    assert np.allclose(normals[6:10, 6:10], (0.6, 0.8, 0), atol=1e-3)
    assert not at(normals, 3, 0).any()
    assert 0 < at(normals, -2.9, 0)[0] < 0.3 < at(normals, -2.1, 0)[0] < 0.7


def test_alpha_cuts_out_or_lets_through():
    scene = empty()
    alphas = np.uint8([[0, 255]]).repeat(8, 1)
    leaf = scene.add_mesh(SQUARE, FACES, uvs=UVS, texture=np.dstack([alphas] * 4))
    pane = scene.add_mesh(SQUARE + (3, 0, 0), FACES, colors=(1, 1, 1, 0.5))
    ids = from_above(scene, "ids")
    assert (at(ids, -0.6, 0), at(ids, 0.6, 0), at(ids, 3, 0)) == (0, leaf.id, 0)
    assert (scene.render(show="ids", count_glass=True) == pane.id).any()


@pytest.mark.parametrize(
    ("keywords", "error", "text"),
    [
        ({"vertices": SQUARE.T}, ValueError, r"vertices must be numbers of shape \(V, 3\), not \(3, 4\)"),
        ({"vertices": "box"}, TypeError, "vertices must be numbers"),
        ({"vertices": SQUARE * np.nan}, ValueError, r"vertices\[0, 0\] is nan"),
        ({"faces": [[0, 1, 2, 3]]}, ValueError, r"shape \(F, 3\), not \(1, 4\)"),
        (
            {"faces": FACES + 1},
            ValueError,
            r"faces\[1\] is \(1, 3, 4\), but must be whole numbers from 0 to 3",
        ),
        ({"faces": -FACES}, ValueError, r"faces\[0\]"),
        ({"faces": FACES / 2}, ValueError, "whole numbers"),
        ({"faces": FACES[:0]}, ValueError, "needs a triangle"),
        ({"faces": None}, ValueError, "3 vertices for each triangle"),
        ({"colors": np.ones((2, 3))}, ValueError, "face_colors= takes one for each face"),
        ({"face_colors": np.ones((4, 3))}, ValueError, "each of the 2 faces"),
        ({"colors": (255.0, 0, 0)}, ValueError, "floats from 0 to 1 or integers from 0 to 255"),
        ({"colors": "red"}, ValueError, "#ff8800"),
        ({"texture": TEXTURE}, ValueError, "needs uvs"),
        ({"texture": TEXTURE.T, "uvs": UVS}, ValueError, r"\(H, W, 3\)"),
        ({"texture": "oak.png", "uvs": UVS}, TypeError, "texture must be numbers, not str"),
        ({"uvs": UVS[:3]}, ValueError, r"shape \(4, 2\)"),
        ({"pose": moved(1, 2, 3).T}, ValueError, "transposed"),
        ({"pose": (1, 2, 3)}, ValueError, r"shape \(4, 4\), not \(3,\)"),
        ({"roughness": 2}, ValueError, "roughness is 2"),
        ({"name": 3}, TypeError, "name must be a string"),
    ],
)
def test_a_wrong_argument_says_what_was_expected_and_adds_nothing(keywords, error, text):
    scene = empty()
    with pytest.raises(error, match=text):
        scene.add_mesh(**{"vertices": SQUARE, "faces": FACES, **keywords})
    assert scene.info.mesh_count == 0 and not scene.objects


def test_objects_are_moved_copied_and_removed_between_frames():
    scene = empty()
    first = scene.add_mesh(SQUARE, FACES, name="tile")
    second = first.copy(moved(3, 1, 0), name="twin")
    assert at(from_above(scene, "ids"), 3, 0) == second.id == 2
    second.position = (-3, 2, 0)
    first.remove()
    views = from_above(scene, ["ids", "depth"])
    assert (at(views["ids"], 0, 0), at(views["ids"], -3, 0), at(views["depth"], -3, 0)) == (
        0,
        2,
        pytest.approx(8),
    )
    assert views.names["ids"] == (None, None, "twin")
    assert scene.objects == [second] and scene.info.instance_count == 1

    third = second.copy(np.eye(4)[:3])
    assert third.id == 1 and third != first and third.name == "twin"
    for use in lambda: first.id, first.remove, first.copy, lambda: setattr(first, "pose", np.eye(4)):
        with pytest.raises(gnomon.UsageError, match="has been removed"):
            use()
    with pytest.raises(ValueError, match="read-only"):
        third.pose[0, 3] = 1


def test_a_files_own_parts_are_found_by_name(model):
    scene = gnomon.Scene(model, size=(16, 16), device="cpu", sky_rays=0)
    lid, crate = scene.find_object("Lid"), scene.find_object("cr*")
    assert scene.find_instances("Blue") == lid.instances and scene.objects == [crate, lid]
    assert np.allclose(lid.position, (0.2, 0.7, 0))
    lid.pose = moved(3, 0, 0) @ lid.pose
    views = from_above(scene, ["ids", "material_ids"])
    assert [views.names["ids"][at(views["ids"], x, 0)] for x in (0, 3, -2)] == ["Crate", "Lid", "ground"]
    assert views.names["material_ids"][lid.instances[0].material_id] == "Blue"
    scene.find_object("ground").remove()
    assert at(from_above(scene, "ids"), -2, 0) == 0
    with pytest.raises(gnomon.UsageError, match="did you mean 'Lid'"):
        scene.find_object("Lud")
    with pytest.raises(gnomon.UsageError, match="2 objects"):
        scene.find_object("*")


def test_a_view_frames_what_is_there_now():
    scene, built = empty(), empty()
    first = scene.add_mesh(SQUARE, FACES)
    scene.render(view="top")
    first.remove()
    with pytest.raises(gnomon.Error, match="nothing to frame"):
        scene.render(view="top")
    for each in scene, built:
        each.add_mesh(5 * SQUARE, FACES[:1], pose=moved(30, 0, 0))
    assert np.array_equal(scene.render(view="top"), built.render(view="top"))


def test_a_second_file_moves_as_one_object(model):
    scene = empty()
    scene.add_mesh(SQUARE, FACES)
    scene.render()
    placed = scene.add_model(model, moved(3, 0, 0), variant="Lime")
    crate, lid = placed.instances
    lid.position = (3, 0.7, 2)
    placed.position = (-3, 0, 0)
    twin = placed.copy(moved(2, 0, -3))
    views = from_above(scene, ["ids", "instance_ids", "albedo"])
    assert [at(views["ids"], *xz) for xz in [(-3, 0), (-3, 2), (2, -3), (2, -1), (3, 0)]] == [
        2,
        2,
        twin.id,
        twin.id,
        0,
    ]
    assert (at(views["instance_ids"], -3, 0), at(views["instance_ids"], -3, 2)) == (crate.id, lid.id)
    assert np.allclose(at(views["albedo"], -3, 0), (0.1, 0.8, 0.1), atol=1e-3)
    with pytest.raises(FileNotFoundError):
        scene.add_model("missing.glb")


def test_an_object_with_a_morphed_part_stays_whole(tmp_path):
    box = {"attributes": {"POSITION": 0}, "indices": 1}
    meshes = [{"primitives": [box]}, {"primitives": [{**box, "targets": [{"POSITION": 0}]}]}]
    scene = empty()
    placed = scene.add_model(write_model(tmp_path / "morphed.glb", meshes=meshes))
    for change in placed.copy, lambda: setattr(placed, "position", (3, 0, 0)):
        with pytest.raises(gnomon.Error, match=r"^a skinned or morphed .* add_model\(path, pose\)"):
            change()
    assert scene.objects == [placed] and np.array_equal(placed.instances[0].pose, np.eye(4))


def test_a_loop_of_new_meshes_and_models_leaves_nothing_behind(model):
    scene = empty()
    for _ in range(4):
        added = scene.add_mesh(SQUARE, FACES, uvs=UVS, texture=TEXTURE), scene.add_model(model)
        assert set(np.unique(from_above(scene, "ids"))) == {0, 1, 2}
        for each in added:
            each.remove()
    assert (scene.info.mesh_count, scene.info.material_count, scene.info.triangle_count) == (2, 3, 0)
    gc.disable()
    try:
        alive = weakref.ref(scene)
        del scene, added, each
        assert alive() is None
    finally:
        gc.enable()


def test_a_light_is_changed_by_its_fields():
    scene = empty()
    scene.add_mesh(4 * SQUARE, FACES, colors=(1, 1, 1))
    roof = scene.add_mesh(SQUARE / 2, FACES, pose=moved(0, 1, 0))
    lamp = scene.add_light("spot", position=(-2, 2, 0), cone=(80, 85), color=(255, 128, 0), name="lamp")
    assert [at(from_above(scene, "shadow"), x, 0) for x in (-2, 2)] == [0, 1]
    assert scene.lights == [lamp] == [scene.find_light("lamp")]
    assert np.allclose(lamp.color, (1, 128 / 255, 0)) and np.allclose(lamp.cone, (80, 85))
    lamp.position = (2, 2, 0)
    assert [at(from_above(scene, "shadow"), x, 0) for x in (-2, 2)] == [1, 0]
    roof.casts_shadow = False
    assert not from_above(scene, "shadow").any()

    alone = at(from_above(scene, "linear"), 2, 0)
    twin = lamp.copy(color=(0, 0, 1))
    added = at(from_above(scene, "linear"), 2, 0) - alone
    twin.remove()
    assert np.array_equal(at(from_above(scene, "linear"), 2, 0), alone)
    lamp.intensity = 0
    own = alone - at(from_above(scene, "linear"), 2, 0)
    assert own[0] > 1 and np.allclose(added[:3], (0, 0, own[0]), atol=1e-3)
    with pytest.raises(gnomon.UsageError, match="has been removed"):
        twin.intensity = 1
    with pytest.raises(gnomon.UsageError, match="angle is for a sun light"):
        lamp.angle = 2
    with pytest.raises(gnomon.UsageError, match="intensity is -1"):
        lamp.intensity = -1


def test_handles_follow_lights_through_staging():
    scene = empty(sun=(90, 45))
    scene.add_mesh(SQUARE, FACES)
    own_sun, lamp = scene.add_light("sun"), scene.add_light("point", position=(0, 2, 0), intensity=7)
    scene.render()
    assert (lamp.number, lamp.intensity) == (0, 7) and [light.kind for light in scene.lights] == [
        "point",
        "sun",
    ]
    with pytest.raises(gnomon.UsageError, match="replaced by sun="):
        own_sun.remove()


def test_a_lamp_shows_whether_it_joins_the_sun_or_replaces_it():
    scene, built = empty(), empty()
    for each in scene, built:
        each.add_mesh(SQUARE, FACES)
    by_day = at(from_above(scene, "linear"), 0, 0)
    lamp = scene.add_light("point", position=(0, 3, 0))
    assert (at(from_above(scene, "linear"), 0, 0) - by_day)[0] == pytest.approx(0.8, abs=0.1)
    scene.lights[0].remove()
    lamp.intensity = built.add_light("point", position=(0, 3, 0), intensity=5).intensity
    assert np.array_equal(from_above(scene, "picture"), from_above(built, "picture"))
    lamp.intensity = 20
    assert not np.array_equal(from_above(scene, "picture"), from_above(built, "picture"))
    scene.meter()
    assert np.allclose(from_above(scene, "linear"), from_above(built, "linear"), rtol=1e-4)
    lamp.remove()
    assert 0 < at(from_above(scene, "linear"), 0, 0)[0] < by_day[0] / 2
