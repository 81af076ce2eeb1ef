"""The rules that produce findings, their registry, and the ignores and severities that apply to findings."""
