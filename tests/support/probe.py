"""Runs WGSL in a compute shader, where nothing clamps a NaN away."""

import numpy as np
import wgpu

from wgsl.compose.bindings import texture_switches, wgsl_accessors
from wgsl.compose.shader import Source, constants, material_shader, packaged
from wgtoon.renderer.gpu.bindings import Binding, bind, groups_of, pipeline_layout
from wgtoon.renderer.gpu.device import shared_gpu
from wgtoon.renderer.resources.materials import Values

# Where each member of the probe's Sample starts, in floats.
SAMPLE = {
    "position": 0,
    "normal": 4,
    "normal_dx": 8,
    "normal_dy": 12,
    "to_eye": 16,
    "albedo": 20,
    "light": 24,
    "light_color": 28,
}


def dispatch(code, material, data, out_floats, count):
    """Group 0 holds `data` and the result; group 1 holds the material as the renderer binds it."""
    gpu = shared_gpu(None)
    device = gpu.device
    own = (Binding(0, "data", "<storage>"), Binding(1, "result", "<storage, read_write>"))
    uniform = "@group(1) @binding(0) var<uniform> stored: MaterialParameters;\n"
    parameters = groups_of([Source("", uniform + wgsl_accessors(type(material), "1"))])[1]
    pipeline = device.create_compute_pipeline(
        layout=pipeline_layout(gpu, [own, parameters]),
        compute={"module": device.create_shader_module(code=code)},
    )
    result = device.create_buffer(
        size=4 * out_floats, usage=wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
    )
    encoder = device.create_command_encoder()
    compute_pass = encoder.begin_compute_pass()
    compute_pass.set_pipeline(pipeline)
    compute_pass.set_bind_group(
        0, bind(gpu, own, {"data": gpu.upload(data, "STORAGE"), "result": result})
    )
    compute_pass.set_bind_group(1, bind(gpu, parameters, Values(gpu, material).resources))
    compute_pass.dispatch_workgroups(-(-count // 64))
    compute_pass.end()
    device.queue.submit([encoder.finish()])
    return np.frombuffer(device.queue.read_buffer(result), np.float32)


def shade(material, **members):
    """Linear RGB for each row of the given members of a sample."""
    count = max(len(np.atleast_2d(each)) for each in members.values())
    samples = np.zeros((count, 32), np.float32)
    samples[:, 20:23] = samples[:, 28:] = 1
    for name, values in members.items():
        start = 31 if name == "visibility" else SAMPLE[name]
        samples[:, start : start + np.shape(values)[-1]] = values
    host = [packaged("hosts/probe.wgsl"), constants(**dict(texture_switches(material)))]
    code = material_shader(type(material), host, "1").text
    return dispatch(code, material, samples, 4 * count, count).reshape(-1, 4)[:, :3]
