"""A glare by Blender's Glare node, with PyPI's bpy 5.0. Prints its time, less start-up.

usage: blender_glare.py MODE BEAUTY.exr MASK.exr KERNEL.exr OUT.exr [INPUT=VALUE...]
"""

import json
import sys
import time
from pathlib import Path

import bpy

# Half size for streaks and full size for the kernel, as glowtool works at HD. The rest keep their defaults.
MODES: dict[str, dict[str, object]] = {
    "streaks": {"Type": "Streaks", "Quality": "Medium", "Streaks": 6},
    "kernel": {"Type": "Fog Glow", "Quality": "High", "Size": 0.28},
    "bloom": {"Type": "Bloom"},
    "fog": {"Type": "Fog Glow"},
    "ghosts": {"Type": "Ghosts"},
    "beams": {"Type": "Sun Beams"},
}

mode, beauty, mask, _, output, *more = sys.argv[1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
tree = scene.compositing_node_group = bpy.data.node_groups.new("glare", "CompositorNodeTree")
tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
nodes, links = tree.nodes, tree.links

start = time.perf_counter()
images = [nodes.new("CompositorNodeImage") for _ in range(2)]
for node, path in zip(images, (beauty, mask), strict=True):
    node.image = bpy.data.images.load(str(Path(path).resolve()))
glare = nodes.new("CompositorNodeGlare")
settings = {name: json.loads(value) for name, value in (pair.split("=") for pair in more)}
for name, value in ({"Threshold": 0} | MODES[mode] | settings).items():
    next(socket for socket in glare.inputs if socket.name == name).default_value = value
add = nodes.new("ShaderNodeMixRGB")
add.blend_type = "ADD"
add.inputs[0].default_value = 1
links.new(images[1].outputs["Image"], glare.inputs["Image"])
links.new(images[0].outputs["Image"], add.inputs[1])
links.new(glare.outputs["Glare"], add.inputs[2])
links.new(add.outputs[0], nodes.new("NodeGroupOutput").inputs[0])

render = scene.render
render.resolution_x, render.resolution_y = images[0].image.size
render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "16"
render.filepath = str(Path(output).resolve())
bpy.ops.render.render(write_still=True)
print("\n" + json.dumps({"total": time.perf_counter() - start}), flush=True)
