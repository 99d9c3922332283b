"""Draws a glTF file with Blender's Cycles, lit as gnomon stages it. bench/commands runs it inside Blender."""

import argparse
import math
import sys

import bpy
import numpy
from mathutils import Vector

# The importer of Debian 12's Blender uses a name that its NumPy has dropped.
vars(numpy)["bool"] = bool


def point(text: str) -> Vector:
    """Turns glTF's X,Y,Z, where +Y is up, into Blender's."""
    x, y, z = map(float, text.split(","))
    return Vector((x, -z, y))


def add_facing(data: bpy.types.ID, place: Vector, forward: Vector) -> bpy.types.Object:
    added = bpy.data.objects.new(data.name, data)
    added.location = place
    added.rotation_euler = forward.to_track_quat("-Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(added)
    return added


def add_ground() -> None:
    meshes = [each for each in bpy.data.objects if each.type == "MESH"]
    corners = [each.matrix_world @ Vector(corner) for each in meshes for corner in each.bound_box]
    radius = max(corner.length for corner in corners)
    bpy.ops.mesh.primitive_plane_add(
        size=256 * radius, location=(0, 0, min(c.z for c in corners) - 1e-3 * radius)
    )
    paint = bpy.data.materials.new("ground")
    paint.diffuse_color = (0.40, 0.37, 0.32, 1)
    paint.roughness = 1
    bpy.context.object.data.materials.append(paint)


def add_daylight(bearing: str) -> None:
    azimuth, elevation = (math.radians(float(angle)) for angle in bearing.split(","))
    sun = bpy.data.lights.new("sun", "SUN")
    sun.energy, sun.angle = 0.625 * math.pi, math.radians(8)
    level = math.cos(elevation)
    add_facing(
        sun, Vector(), -Vector((math.sin(azimuth) * level, math.cos(azimuth) * level, math.sin(elevation)))
    )
    bpy.context.scene.world = bpy.data.worlds.new("sky")
    bpy.context.scene.world.color = (0.42, 0.47, 0.55)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("-o", dest="output", required=True)
    parser.add_argument("--eye", type=point, required=True)
    parser.add_argument("--target", type=point, required=True)
    parser.add_argument("--fov", type=float, default=45)
    parser.add_argument("--sun", default="222,46")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])

    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=flags.model)
    add_ground()
    add_daylight(flags.sun)
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit, lens.clip_start, lens.clip_end = "VERTICAL", 0.01, 1e5
    lens.angle_y = math.radians(flags.fov)
    scene = bpy.context.scene
    scene.camera = add_facing(lens, flags.eye, flags.target - flags.eye)
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.seed, scene.cycles.use_denoising = flags.samples, flags.seed, False
    scene.render.resolution_x, scene.render.resolution_y = map(int, flags.size.split("x"))
    scene.view_settings.view_transform = "Standard"
    scene.render.filepath = flags.output
    bpy.ops.render.render(write_still=True)


main()
