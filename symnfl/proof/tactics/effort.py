"""How hard the automation tries. Work is counted, never timed, so a proof passes or fails under any load."""

from enum import IntEnum


class Effort(IntEnum):
    GLANCE = 0  # for side conditions: linear arithmetic, with definitions closed
    QUICK = 1
    WIDE = 2  # also swaps sums, relates their events, and instantiates further
    DEEP = 3  # also gives the solver time


class OutOfWork(Exception):
    pass


class Budget:
    def __init__(self, work: int) -> None:
        self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWork
