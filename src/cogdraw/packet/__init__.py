"""Whole packets: pages of forms, on which several tests stand among much else."""
