"""Lesson 14's explorers, checks and quiz."""
