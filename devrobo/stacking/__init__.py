"""Interacting with objects to learn their symbols, and building piles by what was learned."""
