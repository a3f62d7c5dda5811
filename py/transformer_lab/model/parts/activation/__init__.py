"""An activation bends each number alone. Without one, the feed-forward's two matrices would act as one.

    forward(x) -> (y, cache)      x and y are (B, T, F)
    backward(dy, cache) -> dx

One that defines `weights` has `forward(x, w)` and `backward(dy, cache, w) -> (dx, dw)`.
`GATED = True` brings the gated feed-forward. Its FORMULA uses {x}.
"""
