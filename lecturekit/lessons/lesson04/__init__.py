"""Lesson 04's explorers, checks and quiz."""
