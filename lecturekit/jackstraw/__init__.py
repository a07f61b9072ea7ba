"""The jackstraw: one engine, and a short file for each latent model."""
