"""NumPy's functions, for stand-ins. Importing these modules enters them in the tracer's table.

Only a few write statements themselves. The rest are ordinary NumPy, in terms of those few.
"""

from . import elementwise, formulas, indexing, joining, products, reductions, shapes, writing

__all__ = ["elementwise", "formulas", "indexing", "joining", "products", "reductions", "shapes", "writing"]
