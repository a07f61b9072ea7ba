"""One file of cases for each area of the library."""
