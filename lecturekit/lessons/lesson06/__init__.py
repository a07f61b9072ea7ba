"""Lesson 06's explorers, checks and quiz."""
