"""The parts of the parity sweep. Run it with scripts/parity_sweep.py."""
