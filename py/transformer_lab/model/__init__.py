"""The Transformer itself. Read config, layers, attention, network, loss and gradient_check in turn.

Shapes are written with these letters:

    B  windows in a batch        C  width of the residual stream    V  vocabulary size
    T  characters in a window    H  attention heads                 F  feed-forward width
                                 D  width of one head, C / H

`dx` always means the gradient of the loss with respect to `x`, and has the shape of `x`.
"""
