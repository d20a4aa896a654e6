# Renders a GLB with Cycles on the CPU for each input line "render". The job is JSON on the command line.
import json
import math
import sys

import bpy
import numpy as np
from mathutils import Vector

np.bool = bool  # Blender 3.4's importer still uses this name.

job = json.loads(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=job["glb"])
scene = bpy.context.scene


def to_z_up(point):
    return Vector((point[0], -point[2], point[1]))


def add_oriented_object(data, direction):
    item = bpy.data.objects.new(data.name, data)
    item.rotation_euler = direction.to_track_quat("Z", "Y").to_euler()
    scene.collection.objects.link(item)
    return item


eye = to_z_up(job["position"])
scene.camera = add_oriented_object(bpy.data.cameras.new("camera"), eye - to_z_up(job["target"]))
scene.camera.location = eye
scene.camera.data.sensor_fit = "VERTICAL"
scene.camera.data.angle_y = math.radians(job["fov"])
for light in job["lights"]:
    add_oriented_object(bpy.data.lights.new("sun", "SUN"), to_z_up(light["direction"])).data.energy = light["intensity"]
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.5, 0.5, 0.5)

scene.render.engine = "CYCLES"
scene.render.resolution_x, scene.render.resolution_y = job["size"]
scene.render.film_transparent = True
scene.render.filepath = job["png"]
cycles = scene.cycles
cycles.samples, cycles.use_adaptive_sampling, cycles.use_denoising = job["samples"], False, False
# The same light paths as Kineform: direct light, and two reflections.
cycles.max_bounces, cycles.diffuse_bounces, cycles.glossy_bounces, cycles.transparent_max_bounces = 2, 0, 2, 64
for line in sys.stdin:
    if line.strip() == "render":
        bpy.ops.render.render(write_still=True)
    print("\ndone", flush=True)
