"""Simulated rigs, and the only two who may see their truth: the partner and the referee."""
