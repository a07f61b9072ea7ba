"""Lesson 13's explorers, checks and quiz."""
