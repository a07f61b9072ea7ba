"""Lesson 00's explorers and quiz."""
