"""Lesson 12's explorers, checks and quiz."""
