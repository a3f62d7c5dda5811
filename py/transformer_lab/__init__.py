"""The Micro Transformer Lab."""
