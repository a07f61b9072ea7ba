"""Lesson 03's explorers, checks and quiz."""
