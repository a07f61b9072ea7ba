"""Lesson 01's explorers, checks and quiz."""
