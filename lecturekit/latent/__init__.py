"""Estimates of latent variables."""
