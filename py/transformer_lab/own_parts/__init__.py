"""Parts that users write themselves.

part, contract   run a user's code, holding every call to its slot's contract
collection       the user's parts, in memory and in a file
checking         Check and use: trial, running, gradients, causality and optimising are its steps
slowdown         what a part that cannot be recorded costs
"""
