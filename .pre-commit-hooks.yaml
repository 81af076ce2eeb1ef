- id: mindnet-check
  name: mindnet check
  description: Check the typed links and chains of a Markdown vault.
  entry: mindnet check --format concise
  language: python
  # Deleting or renaming one note can break another, so every commit checks the whole vault.
  pass_filenames: false
  always_run: true
  # Without this, pre-commit hides the warnings of a hook that passes.
  verbose: true
  # Without a list it would also run for the commit's message and after the commit.
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: mindnet-check-staged
  name: mindnet check --staged
  description: Check a Markdown vault as it would be committed, without its untracked notes.
  entry: mindnet check --staged --format concise
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
