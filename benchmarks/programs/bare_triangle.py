"""OUTPUT: one triangle through wgpu alone, to an array and then a PNG."""

import sys

import numpy as np
import wgpu
from PIL import Image

SIDE, FORMAT = 256, "rgba8unorm-srgb"
SHADER = """
@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(0.8 * vec2f(f32(index) - 1.0, f32(index % 2u) * 2.0 - 1.0), 0.0, 1.0);
}
@fragment fn fragment() -> @location(0) vec4f {
    return vec4f(1.0, 0.4, 0.0, 1.0);
}
"""

device = wgpu.gpu.request_adapter_sync(power_preference="high-performance").request_device_sync()
module = device.create_shader_module(code=SHADER)
pipeline = device.create_render_pipeline(
    layout="auto",
    vertex={"module": module},
    fragment={"module": module, "targets": [{"format": FORMAT}]},
)
size = (SIDE, SIDE, 1)
texture = device.create_texture(size=size, format=FORMAT, usage="RENDER_ATTACHMENT|COPY_SRC")
encoder = device.create_command_encoder()
target = {"view": texture.create_view(), "load_op": "clear", "store_op": "store"}
drawing = encoder.begin_render_pass(color_attachments=[target | {"clear_value": (0, 0, 0, 0)}])
drawing.set_pipeline(pipeline)
drawing.draw(3)
drawing.end()
device.queue.submit([encoder.finish()])
pixels = device.queue.read_texture({"texture": texture}, {"bytes_per_row": 4 * SIDE}, size)
Image.fromarray(np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE, 4)).save(sys.argv[-1])
