"""One folder for each slot of the model, and one file for each part that can fill it.

A folder's __init__.py says what its parts must define. In all of them:

    forward    returns its output and a cache: a dict of the arrays that `backward` will need
    backward   takes `dy`, the gradient at that output, and returns the gradients at the input and at the weights

A part may also define:

    weights(config) -> {name: Weight or array}    what `w` will hold; see weights.py
    cost(config, T) -> Cost                       if it takes more or less than is usual in its slot; see cost.py

Keep shapes fixed and do not branch on a value, so that the fast engine can record it. Take random numbers from
noise.py. The file ends with what the page says about it, in English and Chinese: TITLE, PURPOSE, and perhaps a
FORMULA that Inside fills in and the arXiv number of its PAPER.
"""
