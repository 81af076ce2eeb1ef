"""How many cases the random tests try. They are few, unless MINDNET_TEST_STEPS asks for a long run."""

import os

# The length of the walks that have no natural end. It is 0 in a quick run.
LONG_STEPS = int(os.environ.get("MINDNET_TEST_STEPS", 0))


def effort(quick, long):
    return long if LONG_STEPS else quick
