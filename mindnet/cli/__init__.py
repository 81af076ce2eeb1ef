"""Arguments in, one call, output and exit code out."""
