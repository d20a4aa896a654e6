# Imports each job's GLB, and writes every mesh's world-space vertices at the given frames, in glTF's axes.
import json
import sys

import bpy
import numpy as np

np.bool = bool  # Blender 3.4's importer still uses this name.

job_path, result_path = sys.argv[sys.argv.index("--") + 1 :]
results = []
for job in json.load(open(job_path)):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=job["path"])
    frames = []
    for frame in job["frames"]:
        bpy.context.scene.frame_set(frame)
        depsgraph = bpy.context.evaluated_depsgraph_get()
        meshes, origins = [], {}
        for source in bpy.context.scene.objects:
            evaluated = source.evaluated_get(depsgraph)
            matrix = np.array(evaluated.matrix_world)
            origins[evaluated.name] = [matrix[0, 3], matrix[2, 3], -matrix[1, 3]]
            if evaluated.type != "MESH" or not matrix[:3, :3].any():
                continue
            points = np.empty(3 * len(evaluated.data.vertices))
            evaluated.data.vertices.foreach_get("co", points)
            world = points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
            meshes.append(world[:, [0, 2, 1]] * [1, 1, -1])
        if job.get("boxesOnly"):
            # A part that is scaled to nothing is hidden.
            meshes = [np.array([mesh.min(0), mesh.max(0)]) for mesh in meshes if len(mesh) and np.ptp(mesh, axis=0).any()]
        meshes = [mesh.ravel().tolist() for mesh in meshes]
        frames.append({"meshes": meshes, "origins": origins})
    results.append(frames)
json.dump(results, open(result_path, "w"))
