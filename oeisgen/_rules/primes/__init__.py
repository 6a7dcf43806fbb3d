"""Rules that ask for primes, answered by sieves."""
