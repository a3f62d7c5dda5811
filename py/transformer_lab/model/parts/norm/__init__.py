"""A norm keeps each token's vector at a steady size.

    forward(x, w, hook) -> (y, cache)       x and y are (B, T, C)
    backward(dy, cache, w) -> (dx, dw)

Its FORMULA may use {x}, the vector's {mean}, {std} and {rms}, and the names of its weights.
"""
