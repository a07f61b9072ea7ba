"""Lesson 09's explorers, checks and quiz."""
