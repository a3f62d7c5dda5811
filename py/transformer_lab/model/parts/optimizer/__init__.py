"""An optimiser turns a gradient into a change of the weights.

    update(w, g, first, second, factors) -> (w, first, second)

`w` is the weights and `g` their gradient, after clipping. `first` and `second` are the optimiser's own memory,
which starts as zeros; `second` must not be negative. All four have one shape, which may be any: treat every
number alike. `factors.rate` is this step's learning rate, and `factors.t` its number, counted from 1.

    corrections(t) -> tuple    is worked out in float64 beforehand, and arrives as `factors.corrections`
    MATRICES_ONLY = True       gives it each matrix of the blocks in turn, at `muon_rate`; Adam takes the rest
"""
