#!/usr/bin/env python3
"""Records how Mesa decodes seeded random FXT1 blocks, for the tests to compare with.

    record.py WIDTH HEIGHT PREFIX    writes PREFIX.blocks and PREFIX.rgba

Needs libEGL and Mesa's software driver (Debian: libegl1, libegl-mesa0, libgl1-mesa-dri).
The committed files come from `record.py 128 32 fxt1` with Mesa 22.3.6.
"""

import ctypes as c
import os
import pathlib
import random
import sys
from typing import Any

SURFACELESS, OPENGL_API = 0x31DD, 0x30A2
TEXTURE_2D, RGBA, UNSIGNED_BYTE, RGBA_FXT1 = 0x0DE1, 0x1908, 0x1401, 0x86B1

os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
find = c.CDLL("libEGL.so.1").eglGetProcAddress
find.restype = c.c_void_p


def call(name: str, *arguments: object, result: Any = c.c_int) -> int:
    return int(c.CFUNCTYPE(result)(find(name.encode()))(*arguments) or 0)


def handle(name: str, *arguments: object) -> c.c_void_p:
    return c.c_void_p(call(name, *arguments, result=c.c_void_p))


width, height, prefix = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
# The top four bits choose the mode; each of their values comes up in turn.
bits = random.Random(1).getrandbits
count = width * height // 32
blocks = b"".join((n % 16 << 124 | bits(124)).to_bytes(16, "little") for n in range(count))

display = handle("eglGetPlatformDisplayEXT", SURFACELESS, None, None)
assert call("eglInitialize", display, None, None) and call("eglBindAPI", OPENGL_API)
context = handle("eglCreateContext", display, None, None, None)
assert call("eglMakeCurrent", display, None, None, context)

rgba = c.create_string_buffer(4 * width * height)
call("glCompressedTexImage2D", TEXTURE_2D, 0, RGBA_FXT1, width, height, 0, len(blocks), blocks)
call("glGetTexImage", TEXTURE_2D, 0, RGBA, UNSIGNED_BYTE, rgba)
assert call("glGetError") == 0

pathlib.Path(prefix + ".blocks").write_bytes(blocks)
pathlib.Path(prefix + ".rgba").write_bytes(rgba.raw)
