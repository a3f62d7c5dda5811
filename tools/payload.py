"""How bytes travel inside the page: gzipped, in base 85. web/runtime/payload.js opens them."""

import base64
import gzip


def encode(content: bytes) -> str:
    """Base 85 makes the page 6% smaller than base 64. With `,` for `<`, nothing in it can look like a tag."""
    packed = bytearray(gzip.compress(content, mtime=0))
    packed[9] = 255  # "unknown" for the operating system, so that the bytes are the same on all
    return base64.b85encode(packed).decode().replace("<", ",")
