"""Run by blender.sh inside Blender: the face must arrive with its shape keys and its animation."""

import json
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import kdtree

numpy.bool = bool  # Blender 3.4's importer uses this name, which NumPy has dropped

folder = Path(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=str(folder / "face.glb"))
(face,) = [thing for thing in bpy.data.objects if thing.type == "MESH"]

names = [key.name for key in face.data.shape_keys.key_blocks[1:]]
files = {path.stem for path in folder.glob("*.obj")} - {"generic_neutral_mesh"}
assert len(names) == 57 and set(names) == files, names

groups = {run["name"] for run in face["groups"]}
assert groups == {"skin", "the rest"}, groups

scene = bpy.context.scene
seconds = face.data.shape_keys.animation_data.action.frame_range[1] / scene.render.fps
assert abs(seconds - 134.38) < 0.1, seconds

scene.frame_set(30 * scene.render.fps)
posed = face.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
moved = max((now.co - rest.co).length for now, rest in zip(posed, face.data.vertices))
assert moved > 1e-3, f"the take moves the face by only {moved} m"

tree = kdtree.KDTree(len(posed))
for vertex in posed:
    x, y, z = face.matrix_world @ vertex.co
    tree.insert((x, z, -y), vertex.index)  # Blender's z is up
tree.balance()
parts = json.loads((folder / "pose.json").read_text())["parts"]
points = numpy.concatenate([part["positions"] for part in parts]).reshape(-1, 3)
worst = max(tree.find(point)[2] for point in points)
assert worst < 1e-4, f"Blender's pose is {worst} m from ours"
print(f"{len(names)} shape keys, {seconds:.2f} s; at 30 s it is within {worst:.2g} m of our pose")
