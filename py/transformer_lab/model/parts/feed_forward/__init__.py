"""A feed-forward works on each token alone.

    forward(x, w, layer) -> (y, cache)      x and y are (B, T, C)
    backward(dy, cache, w, layer) -> (dx, dw)

`layer` has the `config`, the `hook` and the `activation`.
"""
