- id: linkspider
  name: linkspider
  description: Check the links in Markdown and HTML files.
  entry: linkspider check --quiet --resume=no --keep-runs=1
  args: [--external=skip]
  language: python
  types_or: [markdown, html]
  require_serial: true  # one store takes one audit at a time
