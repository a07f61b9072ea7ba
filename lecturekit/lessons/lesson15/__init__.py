"""Lesson 15's explorers, checks and quiz."""
