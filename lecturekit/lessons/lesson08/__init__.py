"""Lesson 08's explorers, checks and quiz."""
