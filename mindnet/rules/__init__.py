"""Rules yield findings. Severity, ignores and the baseline belong to whatever runs them."""
