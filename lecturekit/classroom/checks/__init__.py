"""The answer checks, one module for each lesson."""
