"""JOB OUTPUT: a toon picture or MP4 from Blender's Eevee, with Line Art and a sun's shadows.

JOB is JSON. It runs in an environment of its own, because bpy needs an older NumPy.
It prints the milliseconds that each frame after the first took.
"""

import json
import math
import sys
import time

import bpy
from mathutils import Vector

job, output = json.loads(sys.argv[1]), sys.argv[2]


def z_up(point: list[float]) -> Vector:
    return Vector((point[0], -point[2], point[1]))


bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = job["fps"]
bpy.ops.import_scene.gltf(filepath=job["model"], disable_bone_shape=True)
for rig in (each for each in scene.objects if each.type == "ARMATURE"):
    action = rig.animation_data.action = bpy.data.actions[job["clip"]]
    rig.animation_data.action_slot = action.slots[0]

for material in (each for each in bpy.data.materials if each.node_tree):
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    diffuse, light = nodes.new("ShaderNodeBsdfDiffuse"), nodes.new("ShaderNodeShaderToRGB")
    bands, product = nodes.new("ShaderNodeValToRGB"), nodes.new("ShaderNodeVectorMath")
    bands.color_ramp.interpolation, product.operation = "CONSTANT", "MULTIPLY"
    shade, lit = bands.color_ramp.elements
    shade.color, lit.position = (0.46, 0.36, 0.64, 1), 0.1
    base = nodes["Principled BSDF"].inputs["Base Color"]
    product.inputs[1].default_value = base.default_value[:3]
    for each in base.links:
        link(each.from_socket, product.inputs[1])
    link(diffuse.outputs[0], light.inputs[0])
    link(light.outputs[0], bands.inputs[0])
    link(bands.outputs[0], product.inputs[0])
    link(product.outputs[0], nodes["Material Output"].inputs["Surface"])

bpy.ops.object.light_add(type="SUN", rotation=z_up(job["sun"]).to_track_quat("Z", "Y").to_euler())
bpy.context.object.data.energy, bpy.context.object.data.angle = math.pi, 0
eye, target = z_up(job["eye"]), z_up(job["target"])
bpy.ops.object.camera_add(location=eye, rotation=(eye - target).to_track_quat("Z", "Y").to_euler())
scene.camera = bpy.context.object
scene.camera.data.angle = math.radians(job["fov"])
bpy.ops.object.grease_pencil_add(type="LINEART_SCENE")
pixel = 2 * (eye - target).length * math.tan(math.radians(job["fov"] / 2)) / job["side"]
bpy.context.object.modifiers[0].radius = 2 * pixel

render = scene.render
render.engine, scene.eevee.taa_render_samples = "BLENDER_EEVEE", 4  # The default is 64.
render.resolution_x = render.resolution_y = job["side"]
render.filepath, render.film_transparent = output, True
scene.view_settings.view_transform = "Standard"
scene.frame_start, scene.frame_end, scene.frame_current = 0, job["frames"] - 1, 0
if is_film := job["frames"] > 1:
    render.image_settings.media_type, render.ffmpeg.format = "VIDEO", "MPEG4"
ends = []
bpy.app.handlers.render_post.append(lambda *_: ends.append(time.perf_counter()))
bpy.ops.render.render(animation=is_film, write_still=True)
print("each", 1000 * (ends[-1] - ends[0]) / max(len(ends) - 1, 1))
