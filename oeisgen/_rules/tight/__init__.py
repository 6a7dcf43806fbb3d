"""Rules as tight Python loops over exact integers."""
