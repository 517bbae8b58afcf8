"""The values that every stage shares: tests, scales, faults, doubts, results, pages and recordings."""
