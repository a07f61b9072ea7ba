"""Lesson 11's explorers, checks and quiz."""
