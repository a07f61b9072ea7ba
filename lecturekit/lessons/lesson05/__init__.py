"""Lesson 05's explorers, checks and quiz."""
