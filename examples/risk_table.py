"""How many attackers Risk asks for, at three levels of confidence."""

from oeisgen.models import risk

THRESHOLDS = (0.5, 0.9, 0.99)

print("defenders", *(f"{threshold:>5.0%}" for threshold in THRESHOLDS))
for defenders in (1, 2, 5, 10, 100, 1000):
    needed = (risk.attackers_needed(defenders, threshold) for threshold in THRESHOLDS)
    print(f"{defenders:>9}", *(f"{attackers:>5}" for attackers in needed))
