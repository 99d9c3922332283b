"""Cameras' conventions, against geometry that is worked out here, and their files."""

import json
import pickle

import gnomon
import numpy as np
import pytest
from gnomon import Camera

BOXES = [
    ((0, 0, 0), (0.5, 0.5, 0.5)),
    ((0.2, 0.7, 0), (0.4, 0.1, 0.4)),
]  # The model's centres and half sides.
MODEL_SIZE = 1.3
# Each one's axes from OpenCV's, and the centre of its first pixel.
CONVENTIONS = {"opengl": ((1, -1, -1), 0.5), "opencv": ((1, 1, 1), 0), "colmap": ((1, 1, 1), 0.5)}


@pytest.fixture(scope="module")
def scene(model):
    with gnomon.Scene(model, ground=False, sky_rays=0) as scene:
        yield scene


def distance_to_model(points):
    def to_box(centre, half):
        beyond = np.abs(points - centre) - half
        return np.abs(np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0))

    return np.minimum(*(to_box(*box) for box in BOXES))


def lift(depth, pose, intrinsics, convention, orthographic=False):
    (fx, fy, cx, cy), (signs, centre) = intrinsics, CONVENTIONS[convention]
    rows, columns = np.nonzero(depth)
    assert len(rows) > 50
    z = depth[rows, columns].astype(float)
    spread = 1 if orthographic else z
    seen = (
        np.column_stack([(columns + centre - cx) / fx * spread, (rows + centre - cy) / fy * spread, z])
        * signs
    )
    return seen @ np.array(pose)[:3, :3].T + np.array(pose)[:3, 3]


def rolled_pose(convention, target=(0, 0, 0)):
    eye = np.array([2.0, 1.7, 2.5])
    ahead = (target - eye) / np.linalg.norm(target - eye)
    right = np.cross(ahead, (0.3, 1, 0)) / np.linalg.norm(np.cross(ahead, (0.3, 1, 0)))
    pose = np.eye(4)
    pose[:3, :3] = np.column_stack([right, np.cross(ahead, right), ahead]) * CONVENTIONS[convention][0]
    pose[:3, 3] = eye
    return pose


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize(
    "target, intrinsics", [((0, 0, 0), (70, 55, 20.25, 17)), ((-2, 0, 1), (50, 60, -12, 30))]
)
def test_depth_lands_on_the_mesh(scene, convention, target, intrinsics):
    pose = rolled_pose(convention, target)
    camera = Camera(pose, intrinsics, (47, 36), convention=convention)
    views = scene.render(camera, show=["depth", "normals", "camera_normals"])
    depth = views["depth"]
    points = lift(depth, pose, intrinsics, convention)
    assert distance_to_model(points).max() < 1e-5 * MODEL_SIZE
    assert np.allclose(views["camera_normals"] @ pose[:3, :3].T, views["normals"], atol=1e-5)

    assert list(views.cameras) == [camera]
    assert np.allclose(camera.unproject(depth)[depth > 0], points)
    assert np.isnan(camera.unproject(depth)[depth == 0]).all()
    pixels = np.argwhere(depth)[:, ::-1] + CONVENTIONS[convention][1]
    assert np.allclose(camera.project(points), np.column_stack([pixels, depth[depth > 0]]))
    for other in CONVENTIONS:
        assert np.allclose(lift(depth, camera.to(other).pose, camera.to(other).intrinsics, other), points)


@pytest.mark.parametrize("flags", ["--views 3", "--turntable 3 --turn-model --ortho"])
def test_the_commands_depth_lands_on_the_mesh_by_its_poses(model, command, tmp_path, flags):
    path = tmp_path / "transforms.json"
    look = "--size 40x30 --ground off --show depth.npy"
    command("render", model, *f"{flags} {look}".split(), "-o", f"{tmp_path}/", "--poses", path)
    file = json.loads(path.read_text())
    intrinsics, is_flat = [file[key] for key in ("fl_x", "fl_y", "cx", "cy")], "--ortho" in flags
    for frame, camera in zip(file["frames"], gnomon.read_cameras(path, convention="opencv"), strict=True):
        depth = np.load(tmp_path / frame["depth_file_path"])
        for points in (
            lift(depth, frame["transform_matrix"], intrinsics, "opengl", is_flat),
            lift(depth, camera.pose, camera.intrinsics, "opencv", is_flat),
            camera.unproject(depth)[depth > 0],
        ):
            assert distance_to_model(points).max() < 1e-5 * MODEL_SIZE


def test_poses_written_and_read_again_give_the_same_bytes(model, tmp_path):
    first, second, look = (
        tmp_path / "a.json",
        tmp_path / "b.json",
        {"lamp": (2, 2, 1, 20), "show": ["linear"]},
    )
    views = gnomon.render(model, views=3, size=(24, 16), poses=first, **look)
    again = gnomon.render(model, cameras=first, poses=second, **look)
    assert np.array_equal(views["linear"], again["linear"])
    assert first.read_bytes() == second.read_bytes()
    assert views.cameras == again.cameras == gnomon.read_cameras(first)
    with pytest.raises(ValueError, match="would replace"):
        gnomon.render(model, cameras=first, poses=first)

    gnomon.write_cameras(
        second, [camera.to("opencv") for camera in views.cameras], ["a.png", "b.png", "c.png"]
    )
    assert gnomon.read_cameras(second) == views.cameras
    assert json.loads(second.read_text())["frames"][1]["file_path"] == "b.png"
    listed = gnomon.render(model, cameras=list(views.cameras), **look)
    assert np.array_equal(listed["linear"], gnomon.render(model, cameras=second, **look)["linear"])


def test_a_look_at_is_the_commands_eye_and_target(scene):
    for eye in (2, 1, 3), (0, 4, 0):
        wanted = scene.render(eye=eye, target=(0, 0, 0), fov=50, size=(24, 16))
        assert np.array_equal(scene.render(Camera.look_at(eye, (0, 0, 0), fov=50), size=(24, 16)), wanted)
    rolled = Camera.look_at(
        (2, 1.7, 2.5), (0, 0, 0), up=(0.3, 1, 0), fov=90, size=(8, 6), convention="opencv"
    )
    assert np.allclose(rolled.pose, rolled_pose("opencv"))
    assert np.allclose(rolled.K, [[3, 0, 3.5], [0, 3, 2.5], [0, 0, 1]])
    assert pickle.loads(pickle.dumps(rolled)) == rolled != rolled.to("colmap")
    scaled = Camera(rolled.pose[:3] * [2, 2, 2, 1], rolled.K, (8, 6), convention="opencv")
    assert np.allclose(scaled.project((0.1, 0.2, 0.3)), rolled.project((0.1, 0.2, 0.3)))


def test_the_near_plane_suits_the_scene_unless_it_is_given(scene):
    close = {"eye": (0, 0, 0.501), "target": (0, 0, 0), "size": (1, 1)}
    assert scene.render(Camera.look_at(**close), show="depth") == pytest.approx(0.001, rel=1e-3)
    assert scene.render(Camera.look_at(**close, near=0.01), show="depth") == 0


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"convention": "blender"}, "convention="),
        ({"pose": np.eye(3)}, r"\(4, 4\)"),
        ({"pose": np.diag([1, 1, -1, 1])}, "mirrored"),
        ({"pose": rolled_pose("opengl").T}, "transposed"),
        ({"intrinsics": (-5, 5, 4, 4)}, "focal length fx"),
        ({"intrinsics": [[5, 1, 4], [0, 5, 4], [0, 0, 1]]}, "skew"),
        ({"size": (0, 8)}, "size="),
        ({"near": 0}, "near is 0"),
    ],
)
def test_a_wrong_camera_is_refused(changes, message):
    with pytest.raises(gnomon.UsageError, match=message):
        Camera(
            **{
                "pose": np.eye(4),
                "intrinsics": (5, 5, 4, 4),
                "size": (8, 8),
                "convention": "opengl",
                **changes,
            }
        )


def test_what_cannot_be_drawn_together_is_refused(scene):
    with pytest.raises(ValueError, match="sizes differ"):
        scene.render([Camera.look_at((2, 1, 3), (0, 0, 0), size=(side, side)) for side in (4, 8)])


def test_a_caught_shadow_fades_at_the_edges_of_an_off_centre_picture(model):
    pose = Camera.look_at((0, 6, 0), (0, 0, 0)).pose
    camera = Camera(pose, (60, 80, -10, 16), (32, 32), convention="opengl")
    look = {"sun": (270, 8), "background": "transparent", "sky_rays": 0, "samples": 16}
    alpha = gnomon.render(model, camera=camera, **look)[16, :, 3]
    assert alpha[0] == alpha[-1] == 0
    assert alpha[8:24].min() > 0.9 * alpha.max()
