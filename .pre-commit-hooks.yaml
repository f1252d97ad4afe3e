- id: linkspider
  name: linkspider
  description: Check that a commit breaks no link in the documentation.
  entry: linkspider hook --since=HEAD --quiet --resume=no --keep-runs=1
  args: [--external=skip]
  language: python
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0  # Earlier versions have other names for the stages.
  files: (?i)\.(md|markdown|mdx|qmd|rmd|rst|ipynb|x?html?)$
  always_run: true  # A commit that only deletes or moves a file names none.
  require_serial: true  # One store takes one audit at a time.
