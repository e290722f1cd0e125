"""Beliefbench against its peers. Only `workers` needs more than the standard library."""
