"""The use cases: functions from a vault and options to a result."""
