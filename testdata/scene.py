"""Render the neon street that this folder shows, with PyPI's bpy 4.5.

usage: python scene.py OUT_DIR WIDTH HEIGHT SAMPLES passes|layers
passes gives a denoised beauty and its emission; layers gives one multilayer EXR with Cryptomatte.
"""

import math
import random
import sys
from collections.abc import Callable
from typing import Any

import bpy

Triple = tuple[float, float, float]

out, width, height, samples, kind = sys.argv[1:]
rng = random.Random(1)
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def material(name: str, colour: Triple, roughness: float = 0.5, metallic: float = 0, emit: float = 0) -> Any:
    m = bpy.data.materials.new(name)
    m.use_nodes = True
    inputs = m.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*(colour if not emit else (0, 0, 0)), 1)
    inputs["Roughness"].default_value = roughness
    inputs["Metallic"].default_value = metallic
    inputs["Emission Color"].default_value = (*colour, 1)
    inputs["Emission Strength"].default_value = emit
    return m


def add(
    operator: Callable[..., object],
    name: str,
    m: Any,
    scale: Triple = (1, 1, 1),
    glows: bool = False,
    **where: object,
) -> Any:
    operator(**where)
    o = bpy.context.object
    o.name, o.scale, o.pass_index = name, scale, int(glows)
    o.data.materials.append(m)
    if o.type == "MESH" and len(o.data.polygons) > 50:
        for p in o.data.polygons:
            p.use_smooth = True
    return o


mesh = bpy.ops.mesh
add(mesh.primitive_plane_add, "floor", material("wet", (0.05, 0.05, 0.06), 0.22), size=60)
add(
    mesh.primitive_cube_add,
    "wall",
    material("brick", (0.10, 0.08, 0.08), 0.8),
    (14, 0.2, 6),
    location=(0, 6, 5),
)
add(
    mesh.primitive_cube_add,
    "poster",
    material("paper", (0.9, 0.9, 0.85), 0.7),
    (0.9, 0.02, 1.2),
    location=(5.4, 5.7, 2.2),
)
bpy.ops.object.light_add(type="SPOT", location=(5.4, 2.5, 4.5), rotation=(math.radians(55), 0, 0))
bpy.context.object.data.energy = 1500
sign = add(
    bpy.ops.object.text_add,
    "neon_sign",
    material("pink", (1, 0.06, 0.35), emit=14),
    (1.7,) * 3,
    True,
    location=(-4.2, 5.6, 3.0),
    rotation=(math.pi / 2, 0, 0),
)
sign.data.body, sign.data.fill_mode, sign.data.bevel_depth = "GLOW", "NONE", 0.011
add(
    mesh.primitive_torus_add,
    "neon_ring",
    material("cyan", (0.05, 0.7, 1), emit=22),
    glows=True,
    major_radius=1.1,
    minor_radius=0.025,
    major_segments=96,
    location=(2.2, 2.5, 1.5),
    rotation=(math.pi / 2, 0, 0.4),
)
add(
    mesh.primitive_cylinder_add,
    "neon_bar",
    material("amber", (1, 0.42, 0.05), emit=18),
    glows=True,
    radius=0.02,
    depth=9,
    location=(-2.5, 5.6, 1.2),
    rotation=(0, math.pi / 2, 0),
)
bulb = material("bulb", (1, 0.85, 0.6), emit=400)
for i in range(14):
    add(
        mesh.primitive_uv_sphere_add,
        f"bulb_{i:02}",
        bulb,
        glows=True,
        radius=rng.uniform(0.006, 0.016),
        location=(-6.5 + i, 3 + rng.uniform(-1, 1), 4.9 - 0.5 * math.sin(i * math.pi / 13)),
    )
add(
    mesh.primitive_uv_sphere_add,
    "chrome_ball",
    material("chrome", (0.9, 0.9, 0.9), 0.08, 1),
    radius=0.7,
    segments=64,
    ring_count=32,
    location=(rng.uniform(-1.2, -0.4), 0.8, 0.7),
)
add(
    mesh.primitive_cylinder_add,
    "pillar",
    material("iron", (0.04, 0.04, 0.04), 0.4),
    radius=0.16,
    depth=7,
    location=(rng.uniform(-3.4, -2.4), 1.5, 3.5),
)

scene.world = bpy.data.worlds.new("night")
scene.world.color = (0.004, 0.005, 0.009)
bpy.ops.object.camera_add(location=(0.3, -7.5, 1.9), rotation=(math.radians(91), 0, 0))
scene.camera = camera = bpy.context.object
camera.data.lens = 32

render = scene.render
render.engine = "CYCLES"
render.resolution_x, render.resolution_y, render.resolution_percentage = int(width), int(height), 100
render.use_stamp_filename = False
scene.frame_start = scene.frame_end = 1
scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = int(samples), 3, kind == "passes"
layer = scene.view_layers[0]
layer.use_pass_emit = True
render.image_settings.file_format = "OPEN_EXR_MULTILAYER" if kind == "layers" else "OPEN_EXR"
render.image_settings.color_depth, render.image_settings.color_mode = "16", "RGBA"
render.filepath = f"{out}/{'shot' if kind == 'layers' else 'beauty'}.####"
if kind == "layers":
    layer.use_pass_z = layer.use_pass_object_index = layer.use_pass_glossy_direct = True
    layer.use_pass_cryptomatte_object = layer.use_pass_cryptomatte_material = True
    layer.pass_cryptomatte_depth = 4
else:
    scene.use_nodes = True
    nodes = scene.node_tree.nodes
    files = nodes.new("CompositorNodeOutputFile")
    files.base_path, files.format.color_mode = out, "RGB"
    files.file_slots[0].path = "mask.####"
    scene.node_tree.links.new(nodes["Render Layers"].outputs["Emit"], files.inputs[0])
bpy.ops.render.render(animation=True)
