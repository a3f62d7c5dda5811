"""The Transformer itself. Read these in turn:

    network.py            the whole way, from tokens to a score for each possible next token
    parts/block/pre.py    one block, in two lines
    parts/…               what a block calls: attention, the feed-forward, its activation, the norm; then positions
    layers.py             the sums that they share, such as `linear` and `softmax`
    loss.py               how wrong the scores were
    ../training/loop.py   how that moves the weights

Every `forward` has its `backward` just below it. On a first reading, skip those. config.py and wiring.py are the
bookkeeping that chooses the parts and hands each its weights: they can wait until you write a part of your own.

Shapes are written with these letters:

    B  windows in a batch    C  width of the residual stream    V  vocabulary size
    T  tokens in a window    H  attention heads                 F  feed-forward width
                             D  width of one head, C / H

A token is a character, or a piece of a word. `w` holds a part's weights by name. `dx` always means the gradient of
the loss with respect to `x`, and has the shape of `x`. A `cache` is what `forward` saves for `backward`.
Read `hook("name", x)` as plain `x`: it only gives the value a name, by which the figures can show or replace it.
"""
