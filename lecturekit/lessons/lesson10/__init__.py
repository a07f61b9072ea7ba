"""Lesson 10's explorers, checks and quiz."""
