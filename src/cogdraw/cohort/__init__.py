"""Change over visits: the statistical half of Kim et al. (2024), for any measure of any test."""
