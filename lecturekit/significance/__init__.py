"""Tests of many rows at once, and what to make of their p-values."""
