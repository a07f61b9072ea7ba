"""Lesson 02's explorers, checks and quiz."""
