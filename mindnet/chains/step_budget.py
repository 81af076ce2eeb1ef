"""Limits a search by counting steps, not seconds, so that every machine gives the same answer."""


class BudgetSpent(Exception):
    pass


class Budget:
    def __init__(self, steps: int = 0) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise BudgetSpent
