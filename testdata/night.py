"""Render night.exr: a street at night, with Blender 5.

blender -b -P night.py -- OUT.exr [WIDTH HEIGHT SAMPLES]

Four street lamps stand 9 to 58 m from the camera, a sign hides half of a fifth, the moon is behind a
slatted fence, and neon tubes hang on both sides.
The passes are Combined, Emission, Depth, Mist and CryptoObject (2 levels).
"""

import math
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy

bpy.utils.expose_bundled_modules()
import OpenImageIO as oiio  # noqa: E402

out, *rest = sys.argv[sys.argv.index("--") + 1 :]
width, height, samples = map(int, rest or (960, 540, 64))
rng = random.Random(3)
bpy.ops.wm.read_factory_settings(use_empty=True)
scene, mesh = bpy.context.scene, bpy.ops.mesh


def material(name: str, colour: Sequence[float], roughness: float = 0.7, emit: float = 0.0) -> Any:
    m = bpy.data.materials.new(name)
    inputs = m.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*((0, 0, 0) if emit else colour), 1)
    inputs["Roughness"].default_value = roughness
    inputs["Emission Color"].default_value = (*colour, 1)
    inputs["Emission Strength"].default_value = emit
    return m


def add(
    operator: Any,
    name: str,
    m: Any,
    location: tuple[float, ...],
    scale: tuple[float, ...] = (1, 1, 1),
    **shape: Any,
) -> Any:
    operator(location=location, **shape)
    o = bpy.context.object
    o.name, o.scale = name, scale
    o.data.materials.append(m)
    return o


def box(name: str, m: Any, location: tuple[float, ...], size: tuple[float, ...]) -> Any:
    return add(mesh.primitive_cube_add, name, m, location, size, size=1)


def ball(name: str, m: Any, location: tuple[float, ...], radius: float) -> Any:
    return add(mesh.primitive_uv_sphere_add, name, m, location, radius=radius, segments=48, ring_count=24)


def rod(
    name: str,
    m: Any,
    location: tuple[float, ...],
    radius: float,
    length: float,
    rotation: tuple[float, ...] = (0, 0, 0),
) -> Any:
    return add(mesh.primitive_cylinder_add, name, m, location, radius=radius, depth=length, rotation=rotation)


iron, stone = material("iron", (0.01, 0.01, 0.012), 0.6), material("stone", (0.13, 0.12, 0.12), 0.9)
box("road", material("wet", (0.04, 0.04, 0.045), 0.25), (0, 60, -0.5), (120, 140, 1))
for hand, x in (("left", -5.6), ("right", 5.6)):
    box(f"pavement_{hand}", stone, (x, 50, 0.06), (2.8, 110, 0.12))

window = material("window", (1, 0.62, 0.28), emit=1.2)
houses = [(-1, 8 + 11 * i, rng.uniform(6.5, 10)) for i in range(7)] + [(1, 8, 7.5)]
for i, (side, y, tall) in enumerate(houses):
    wall = material(f"wall_{i}", [rng.uniform(0.08, 0.16) for _ in range(3)], 0.9)
    box(f"house_{i}", wall, (side * 10, y, tall / 2), (6, 10.5, tall))
    for k in range(6):
        if rng.random() < 0.35:
            box(
                f"window_{i}_{k}",
                window,
                (side * 7, y - 3 + 3 * (k % 3), 3.9 + 1.7 * (k // 3)),
                (0.04, 0.9, 1),
            )

# One size and one brightness, so that only their distance tells them apart.
sodium = material("sodium", (1, 0.66, 0.3), emit=1200)
for i, y in enumerate((9, 18, 33, 58)):
    rod(f"pole_{i}", iron, (-4.4, y, 2.2), 0.05, 4.4)
    rod(f"arm_{i}", iron, (-3.85, y, 4.4), 0.03, 1.1, (0, math.pi / 2, 0))
    ball(f"lamp_{i}", sodium, (-3.3, y, 4.27), 0.07)

ball("lamp_hidden", material("mercury", (0.75, 0.9, 1), emit=150), (1.6, 16, 2.6), 0.16)
rod("pole_hidden", iron, (1.6, 16, 1.22), 0.04, 2.44)
rod("sign", iron, (1.035, 8, 2.1), 0.25, 0.02, (math.pi / 2, 0, 0))
rod("sign_pole", iron, (1.035, 8, 0.95), 0.025, 1.9)

pink, cyan = material("pink", (1, 0.05, 0.3), emit=25), material("cyan", (0.04, 0.65, 1), emit=25)
word = add(
    bpy.ops.object.text_add, "neon_word", pink, (-6.85, 13, 2.3), (1.05,) * 3, rotation=(math.pi / 2, 0, 0)
)
word.data.body, word.data.fill_mode, word.data.bevel_depth = "BAR", "NONE", 0.012
rod("neon_strip", cyan, (-6.9, 24, 3), 0.02, 16, (math.pi / 2, 0, 0))
add(
    mesh.primitive_torus_add,
    "neon_ring",
    material("green", (0.1, 1, 0.25), emit=18),
    (6.2, 11.5, 3.3),
    major_radius=0.55,
    minor_radius=0.016,
    major_segments=96,
    rotation=(math.pi / 2, 0, 0),
)
rod("neon_upright", cyan, (6.9, 13, 1.7), 0.018, 2.4)

wood = material("wood", (0.03, 0.022, 0.016))
for i in range(22):
    box(f"fence_{i:02}", wood, (3.4 + 0.42 * i, 22, 2.6), (0.24, 0.05, 5.2))
for i, z in enumerate((1.2, 3.9)):
    box(f"fence_rail_{i}", wood, (7.8, 22.06, z), (9.2, 0.05, 0.14))
ball("moon", material("moon", (0.85, 0.92, 1), emit=12), (48, 200, 32), 8)

scene.world = bpy.data.worlds.new("night")
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.004, 0.007, 0.018, 1)
mist = scene.world.mist_settings
mist.start, mist.depth, mist.falloff = 5, 75, "LINEAR"
bpy.ops.object.camera_add(location=(0, 0, 1.6), rotation=(math.radians(94), 0, 0))
scene.camera = bpy.context.object
scene.camera.data.lens, scene.camera.data.clip_end = 28, 500

render = scene.render
render.engine = "CYCLES"
render.resolution_x, render.resolution_y, render.resolution_percentage = width, height, 100
render.use_stamp_filename = False
scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = samples, 3, True
scene.cycles.use_adaptive_sampling = False
layer = scene.view_layers[0]
layer.use_pass_emit = layer.use_pass_z = layer.use_pass_mist = layer.use_pass_cryptomatte_object = True
layer.pass_cryptomatte_depth = 2
saved = render.image_settings
saved.media_type, saved.color_depth, saved.exr_codec = "MULTI_LAYER_IMAGE", "16", "ZIP"
render.filepath = str(Path(out).resolve())
bpy.ops.render.render(write_still=True)

# The denoiser adds the noisy picture as a further part, which would double the file.
rendered, parts = oiio.ImageInput.open(render.filepath), []
for index in range(rendered.spec().get_int_attribute("oiio:subimages")):
    spec = rendered.spec(index)
    if "Noisy" not in spec.get_string_attribute("name"):
        parts.append((spec, rendered.read_image(index, 0, 0, spec.nchannels, "float")))
rendered.close()
file = oiio.ImageOutput.create(render.filepath)
file.open(render.filepath, tuple(spec for spec, _ in parts))
for index, (spec, pixels) in enumerate(parts):
    if index:
        file.open(render.filepath, spec, "AppendSubimage")
    file.write_image(pixels)
file.close()
