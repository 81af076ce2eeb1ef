"""The sentences and the ordering that several formats of one report share."""
