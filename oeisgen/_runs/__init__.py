"""The one loop, spread over workers, saved in checkpoints and compared with known terms."""
