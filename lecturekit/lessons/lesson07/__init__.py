"""Lesson 07's explorers, checks and quiz."""
