"""Well-known parts as a student would first write them, for the tests and the benchmark."""

from transformer_lab.model.part import built_in


def edited(slot, name, *pairs):
    """A copy of a built-in part, with each old text replaced by the new one after it."""
    code = built_in(slot, name).code
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    return code


GELU = """
import numpy as np

def forward(x):
    t = np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))
    return 0.5 * x * (1 + t), {"x": x, "t": t}

def backward(dy, cache):
    x, t = cache["x"], cache["t"]
    return dy * (0.5 * (1 + t) + 0.5 * x * (1 - t**2) * np.sqrt(2 / np.pi) * (1 + 3 * 0.044715 * x**2))
"""

MISH = """
import numpy as np

def forward(x):
    return x * np.tanh(np.log1p(np.exp(x))), {"x": x}

def backward(dy, cache):
    x = cache["x"]
    t = np.tanh(np.log1p(np.exp(x)))
    sigmoid = 1 / (1 + np.exp(-x))
    return dy * (t + x * sigmoid * (1 - t**2))
"""

SQUARED_RELU = """
import numpy as np

def forward(x):
    return np.where(x > 0, x**2, 0), {"x": x}

def backward(dy, cache):
    x = cache["x"]
    return dy * np.where(x > 0, 2 * x, 0)
"""

SLIDING_WINDOW = edited(
    "attention",
    "standard",
    "    masked = scores + layer.mask\n",
    """    T = x.shape[1]
    near = np.tril(np.ones((T, T))) - np.tril(np.ones((T, T)), -4)
    masked = np.where(near == 1, scores, -np.inf) + layer.mask
""",
)

ALIBI = """
import numpy as np

ACTS_ON = "scores"

def forward(x, w, positions, hook):
    B, H, T, _ = x.shape
    slopes = np.array([2 ** (-8 * (h + 1) / H) for h in range(H)])
    distance = np.arange(T)[:, None] - np.arange(T)[None, :]
    x -= slopes.reshape(H, 1, 1) * distance
    return x, {}

def backward(dy, cache, w):
    return dy, {}
"""

QK_NORM = edited(
    "attention",
    "standard",
    "    q, k = layer.position_q(q)",
    """    q_size = np.sqrt(np.mean(q**2, axis=-1, keepdims=True) + 1e-6)
    k_size = np.sqrt(np.mean(k**2, axis=-1, keepdims=True) + 1e-6)
    q, k = q / q_size, k / k_size
    norms = {"q_unit": q, "k_unit": k, "q_size": q_size, "k_size": k_size}
    q, k = layer.position_q(q)""",
    '"z": z}',
    '"z": z, **norms}',
    "    dx_by_q, dquery",
    """    dq = (dq - cache["q_unit"] * np.mean(dq * cache["q_unit"], axis=-1, keepdims=True)) / cache["q_size"]
    dk = (dk - cache["k_unit"] * np.mean(dk * cache["k_unit"], axis=-1, keepdims=True)) / cache["k_size"]
    dx_by_q, dquery""",
)

STUDENT_PARTS = {
    "GELU": ("activation", GELU),
    "Mish": ("activation", MISH),
    "squared ReLU": ("activation", SQUARED_RELU),
    "sliding window": ("attention", SLIDING_WINDOW),
    "ALiBi": ("positions", ALIBI),
    "QK-norm": ("attention", QK_NORM),
}

UNRECORDABLE = """def forward(x):
    y = np.maximum(x, 0)
    ranked = np.sort(x, axis=-1)
    return y + 0 * ranked, {"x": x}

def backward(dy, cache):
    return dy * (cache["x"] > 0)
"""
