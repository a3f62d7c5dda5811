"""Named tensors as a safetensors file. No library for it runs in the page."""

import json
from typing import Any

from ..model.config import Tensors


def safetensors(tensors: Tensors, notes: dict[str, str]) -> bytes:
    """Eight bytes that give the header's length, the JSON header, then all the numbers end to end."""
    header: dict[str, Any] = {"__metadata__": {"format": "pt"} | notes}
    numbers = bytearray()
    for name, tensor in tensors.items():
        start = len(numbers)
        numbers += tensor.astype("<f4").tobytes()
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": (start, len(numbers))}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)  # aligns the numbers, for readers that map the file into memory
    return len(text).to_bytes(8, "little") + text + numbers
