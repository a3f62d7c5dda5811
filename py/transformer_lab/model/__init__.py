"""The Transformer itself. Start with network.py, go on to parts/block/pre.py, then read the parts that it calls.

Shapes are written with these letters:

    B  windows in a batch    C  width of the residual stream    V  vocabulary size
    T  tokens in a window    H  attention heads                 F  feed-forward width
                             D  width of one head, C / H

A token is a character, or a piece of a word. `dx` always means the gradient of the loss with respect to `x`,
and has the shape of `x`. `w` holds a part's weights by name.
"""
