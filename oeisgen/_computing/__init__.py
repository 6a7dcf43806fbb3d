"""Computing a span of terms: in timed batches, here or on workers, from wherever a run left off."""
