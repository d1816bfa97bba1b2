"""Benchmarks: Shortlist and its peers, on the same inputs and threads, in one run."""
