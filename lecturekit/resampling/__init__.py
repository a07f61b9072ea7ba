"""The jackknife, the bootstrap, and the rounds that every resampling method runs."""
