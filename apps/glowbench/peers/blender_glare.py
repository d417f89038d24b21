"""Streaks or Fog Glow by Blender's Glare node, with PyPI's bpy 4.5. Prints its time, less start-up.

usage: blender_glare.py streaks|kernel BEAUTY.exr MASK.exr KERNEL.exr OUT.exr
"""

import json
import sys
import time
from pathlib import Path

import bpy

effect, beauty, mask, _, output = sys.argv[1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.use_nodes = True
nodes, links = scene.node_tree.nodes, scene.node_tree.links
nodes.remove(nodes["Render Layers"])

start = time.perf_counter()
images = [nodes.new("CompositorNodeImage") for _ in range(2)]
for node, path in zip(images, (beauty, mask), strict=True):
    node.image = bpy.data.images.load(str(Path(path).resolve()))
glare = nodes.new("CompositorNodeGlare")
# Half size for streaks and full size for the kernel, as glowtool works at HD.
glare.glare_type, glare.quality = ("STREAKS", "MEDIUM") if effect == "streaks" else ("FOG_GLOW", "HIGH")
glare.inputs["Threshold"].default_value = 0
setting, value = ("Streaks", 6) if effect == "streaks" else ("Size", 0.28)
glare.inputs[setting].default_value = value
add = nodes.new("CompositorNodeMixRGB")
add.blend_type = "ADD"
links.new(images[1].outputs["Image"], glare.inputs["Image"])
links.new(images[0].outputs["Image"], add.inputs[1])
links.new(glare.outputs["Glare"], add.inputs[2])
links.new(add.outputs[0], nodes["Composite"].inputs[0])

render = scene.render
render.resolution_x, render.resolution_y = images[0].image.size
render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "16"
render.filepath = str(Path(output).resolve())
bpy.ops.render.render(write_still=True)
print("\n" + json.dumps({"total": time.perf_counter() - start}), flush=True)
