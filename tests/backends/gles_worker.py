"""Run as `gles_worker.py JOBS RESULTS`: draws exported GLSL in an OpenGL ES 3.0 context.

It knows only what docs/glsl.md tells a user, and imports nothing of wgtoon.
"""

import ctypes as c
import json
import os
import pickle
import sys
from pathlib import Path

import numpy as np
from PIL import Image

TEXTURE_2D, UNIFORM_BUFFER, FRAMEBUFFER, RENDERBUFFER = 0x0DE1, 0x8A11, 0x8D40, 0x8D41
FLOAT, UNSIGNED_BYTE, UNSIGNED_INT, RGBA, STATIC_DRAW = 0x1406, 0x1401, 0x1405, 0x1908, 0x88E4
FORMATS = {"SRGB8_ALPHA8": 0x8C43, "RGBA8": 0x8058, "RGBA32F": 0x8814}
NEAREST = 0x2600

os.environ |= {"MESA_GLES_VERSION_OVERRIDE": "3.0", "EGL_PLATFORM": "surfaceless"}
egl = c.CDLL("libEGL.so.1")
for name in ("eglGetProcAddress", "eglGetDisplay", "eglCreateContext"):
    getattr(egl, name).restype = c.c_void_p


def gl(name, *arguments, returns=c.c_int):
    function = c.CFUNCTYPE(returns)(egl.eglGetProcAddress(f"gl{name}".encode()))
    result = function(
        *(each.ctypes if isinstance(each, np.ndarray) else each for each in arguments)
    )
    assert name == "GetError" or not gl("GetError"), f"gl{name} failed"
    return result


def integer(name, *arguments):
    gl(name, *arguments, result := np.zeros(1, np.int32))
    return int(result[0])


def open_context():
    display = c.c_void_p(egl.eglGetDisplay(None))
    assert egl.eglInitialize(display, None, None), "EGL did not start"
    context = egl.eglCreateContext(display, None, None, (c.c_int * 3)(0x3098, 3, 0x3038))
    assert egl.eglMakeCurrent(display, None, None, c.c_void_p(context)), "there is no ES 3 context"
    return gl("GetString", 0x1F02, returns=c.c_char_p).decode()


def link(folder, layout):
    program, log = gl("CreateProgram"), c.create_string_buffer(4096)
    for kind, stage in (0x8B31, "vertex"), (0x8B30, "fragment"):
        shader = gl("CreateShader", kind)
        source = c.c_char_p((folder / layout[stage]).read_bytes())
        gl("ShaderSource", shader, 1, c.byref(source), None)
        gl("CompileShader", shader)
        gl("GetShaderInfoLog", shader, len(log), None, log)
        assert integer("GetShaderiv", shader, 0x8B81), log.value
        gl("AttachShader", program, shader)
    gl("LinkProgram", program)
    gl("GetProgramInfoLog", program, len(log), None, log)
    assert integer("GetProgramiv", program, 0x8B82), log.value
    gl("UseProgram", program)
    return program


def buffer(target, data):
    gl("BindBuffer", target, made := integer("GenBuffers", 1))
    gl("BufferData", target, c.c_ssize_t(data.nbytes), data, STATIC_DRAW)
    return made


def bind_blocks(program, layout, values):
    """Gives each member's offset as the driver has it."""
    offsets = {}
    for point, (block, described) in enumerate(layout["blocks"].items()):
        data = np.zeros(described["size"], np.uint8)
        for name, member in described["members"].items():
            value = member["value"] if "value" in member else values.get(name, 0)
            raw = np.ravel(value).astype("<u4" if member["type"] == "uint" else "<f4")
            data[member["offset"] :][: raw.nbytes] = raw.view(np.uint8)
            full = c.c_char_p(f"u_{block.removesuffix('Block').lower()}.{name}".encode())
            index = np.array([integer("GetUniformIndices", program, 1, c.byref(full))], np.int32)
            offsets[block, name] = integer("GetActiveUniformsiv", program, 1, index, 0x8A3B)
        gl(
            "UniformBlockBinding",
            program,
            gl("GetUniformBlockIndex", program, block.encode()),
            point,
        )
        gl("BindBufferBase", UNIFORM_BUFFER, point, buffer(UNIFORM_BUFFER, data))
    return offsets


def bind_textures(program, folder, layout, base_texture):
    for unit, (name, texture) in enumerate(layout["textures"].items()):
        if "file" not in texture:
            texels = base_texture
        elif texture["format"] == "RGBA32F":
            texels = np.fromfile(folder / texture["file"], "<f4").reshape(*texture["size"][::-1], 4)
        else:
            texels = np.array(Image.open(folder / texture["file"]))
        gl("ActiveTexture", 0x84C0 + unit)
        gl("BindTexture", TEXTURE_2D, integer("GenTextures", 1))
        kind = FLOAT if texels.dtype == np.float32 else UNSIGNED_BYTE
        size = texels.shape[1::-1]
        gl("TexImage2D", TEXTURE_2D, 0, FORMATS[texture["format"]], *size, 0, RGBA, kind, texels)
        for direction in 0x2800, 0x2801:
            gl("TexParameteri", TEXTURE_2D, direction, NEAREST)
        gl("Uniform1i", gl("GetUniformLocation", program, name.encode()), unit)


def draw(folder, size, faces, attributes, values, base_texture):
    layout = json.loads((folder / "layout.json").read_text())
    program = link(folder, layout)
    offsets = bind_blocks(program, layout, values)
    bind_textures(program, folder, layout, base_texture)
    gl("BindVertexArray", integer("GenVertexArrays", 1))
    for name, array in attributes.items():
        location = layout["attributes"][name]["location"]
        assert gl("GetAttribLocation", program, name.encode()) in (location, -1)
        buffer(0x8892, np.ascontiguousarray(array, np.float32))
        gl("VertexAttribPointer", location, array.shape[1], FLOAT, 0, 0, None)
        gl("EnableVertexAttribArray", location)
    buffer(0x8893, np.ascontiguousarray(faces, np.uint32))

    gl("BindFramebuffer", FRAMEBUFFER, integer("GenFramebuffers", 1))
    for storage, attachment in (FORMATS["RGBA8"], 0x8CE0), (0x81A6, 0x8D00):
        gl("BindRenderbuffer", RENDERBUFFER, made := integer("GenRenderbuffers", 1))
        gl("RenderbufferStorage", RENDERBUFFER, storage, *size)
        gl("FramebufferRenderbuffer", FRAMEBUFFER, attachment, RENDERBUFFER, made)
    gl("Viewport", 0, 0, *size)
    gl("Enable", 0x0B71)  # The depth test.
    gl("Enable", 0x0B44)  # Culling.
    gl("Clear", 0x4100)
    gl("DrawElements", 4, faces.size, UNSIGNED_INT, None)
    gl(
        "ReadPixels",
        0,
        0,
        *size,
        RGBA,
        UNSIGNED_BYTE,
        pixels := np.zeros((*size[::-1], 4), np.uint8),
    )
    return pixels[::-1], offsets


def attempt(job):
    try:
        return draw(**job)
    except AssertionError as error:
        return str(error)


if __name__ == "__main__":
    jobs, results = map(Path, sys.argv[1:])
    version = open_context()
    drawn = {name: attempt(job) for name, job in pickle.loads(jobs.read_bytes()).items()}
    results.write_bytes(pickle.dumps((version, drawn)))
