"""Scenes from trimesh's objects, held to the glTF files that trimesh exports and to their own arrays."""

import gnomon
import numpy as np
import pytest
from test_editing import FACES, SQUARE, TEXTURE, UVS, albedo_of, at, empty, from_above, moved

trimesh = pytest.importorskip("trimesh")

KEYWORDS = {"size": (16, 16), "device": "cpu", "ground": False, "sky_rays": 0}


def image_of(array):
    return pytest.importorskip("PIL.Image").fromarray(array)


def square(**keywords):
    return trimesh.Trimesh(SQUARE, FACES, process=False, **keywords)


def textured(material, **keywords):
    return square(visual=trimesh.visual.TextureVisuals(uv=UVS, material=material, **keywords))


def albedo(source):
    return from_above(gnomon.Scene(source, **KEYWORDS), "albedo")


def test_colours_are_those_of_the_same_arrays():
    colors = np.uint8([[200, 30, 0], [0, 90, 255], [9, 9, 9], [255, 255, 0]])
    assert np.array_equal(albedo(square()), albedo_of())
    assert np.array_equal(albedo(square(vertex_colors=colors)), albedo_of(colors=colors))
    assert np.array_equal(albedo(square(face_colors=colors[:2])), albedo_of(face_colors=colors[:2]))
    assert np.array_equal(
        albedo(square(vertex_colors=np.pad(colors, ((0, 0), (0, 1))))), albedo_of(colors=colors)
    )
    plain = trimesh.visual.material.SimpleMaterial(diffuse=colors[0])
    assert np.array_equal(albedo(textured(plain)), albedo_of(colors=colors[0]))


def test_an_image_stands_as_trimesh_samples_it():
    mesh = textured(None, image=image_of(TEXTURE).convert("P"))
    sampled = trimesh.visual.color.uv_to_color(np.array([[0.2, 0.8], [0.8, 0.2]]), image_of(TEXTURE))
    seen = albedo(mesh)
    assert np.allclose([at(seen, -0.6, -0.6), at(seen, 0.6, 0.6)], sampled[:, :3] / 255, atol=1e-3)


def test_each_face_has_its_own_material():
    materials = [trimesh.visual.material.PBRMaterial(baseColorFactor=rgb) for rgb in np.eye(3)]
    seen = albedo(textured(trimesh.visual.material.MultiMaterial(materials), face_materials=[2, 0]))
    assert np.allclose([at(seen, -0.4, 0.1), at(seen, 0.1, -0.4)], [[0, 0, 1], [1, 0, 0]])


def test_a_pbr_material_is_drawn_as_its_export(tmp_path):
    random = np.random.default_rng(19)
    slots = "baseColor", "metallicRoughness", "normal", "occlusion", "emissive"
    images = {f"{slot}Texture": image_of(random.integers(90, 256, (4, 4, 3), np.uint8)) for slot in slots}
    factors = {"baseColorFactor": (200, 250, 120), "emissiveFactor": (0.1, 0, 0.2), "metallicFactor": 0.5}
    mesh = textured(trimesh.visual.material.PBRMaterial(**images, **factors))
    mesh.vertex_normals = [[0, 1, 0]] * 4
    mesh.export(tmp_path / "square.glb")
    own, exported = (gnomon.render(each, **KEYWORDS).astype(int) for each in (mesh, tmp_path / "square.glb"))
    assert np.abs(own - exported).max() <= 1


def test_only_a_gltf_file_can_hide_back_faces(tmp_path):
    mesh = textured(trimesh.visual.material.PBRMaterial())
    mesh.invert()
    mesh.export(tmp_path / "inward.glb")
    assert albedo(mesh).any() and not albedo(trimesh.load(tmp_path / "inward.glb")).any()


def test_a_scene_keeps_its_transforms_names_and_instancing():
    source = trimesh.Scene()
    box = trimesh.creation.box()
    box.invert()
    source.graph.update("shelf", matrix=moved(0, 2, 0))
    source.add_geometry(
        box, node_name="left", geom_name="box", parent_node_name="shelf", transform=moved(-2, 0, 0)
    )
    source.graph.update("right", matrix=moved(2, 0, 0), geometry="box")
    scene = gnomon.Scene(source, **KEYWORDS)
    views = from_above(scene, ["ids", "depth"])
    assert [views.names["ids"][at(views["ids"], x, 0)] for x in (-2, 0, 2)] == ["left", None, "right"]
    assert [at(views["depth"], x, 0) for x in (-2, 2)] == pytest.approx([7.5, 9.5])
    assert scene.info.mesh_count == 1 and np.array_equal(scene.find_object("left").pose, moved(-2, 2, 0))

    other = empty()
    both = other.add_model(source, moved(0, 0, 2))
    assert [at(from_above(other, "ids"), x, 2) for x in (-2, 2)] == [both.id] * 2


def test_what_has_no_triangles_is_refused_by_name():
    with pytest.raises(TypeError, match="a PointCloud has no faces"):
        gnomon.Scene(trimesh.Scene([square(), trimesh.PointCloud(SQUARE)]))
    with pytest.raises(gnomon.UsageError, match="the Trimesh has no triangles"):
        gnomon.render(trimesh.Trimesh())
    with pytest.raises(TypeError, match="not ndarray"):
        gnomon.Scene(SQUARE)
