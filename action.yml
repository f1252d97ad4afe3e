name: linkspider
description: Find dead links in a site, a build folder or Markdown files.

inputs:
  seed:
    description: URLs, folders or files, parted by spaces.
    default: "."
  args:
    description: More flags for `linkspider check`, one on each line.
    default: ""
  extras:
    description: Extras to install, such as documents,render.
    default: documents

outputs:
  exit-code:
    description: 0 clean, 1 findings, 2 bad usage, 3 incomplete.
    value: ${{ steps.check.outputs.exit-code }}
  reports:
    description: The folder with links.html, links.json, links.md and links.sarif.
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    - shell: bash
      env:
        EXTRAS: ${{ inputs.extras }}
      run: |
        python3 -m venv "$RUNNER_TEMP/linkspider"
        "$RUNNER_TEMP/linkspider/bin/pip" install --quiet "${GITHUB_ACTION_PATH}[$EXTRAS]"
    - id: check
      shell: bash
      env:
        SEED: ${{ inputs.seed }}
        ARGS: ${{ inputs.args }}
      run: |
        reports="$(mktemp -d "$RUNNER_TEMP/links.XXXXXX")"
        mapfile -t flags < <(grep . <<<"$ARGS")
        code=0
        "$RUNNER_TEMP/linkspider/bin/linkspider" check "$SEED" "${flags[@]}" \
          --report "$reports/links.html,$reports/links.json,$reports/links.md,$reports/links.sarif" || code=$?
        if [ -f "$reports/links.md" ]; then cat "$reports/links.md" >>"$GITHUB_STEP_SUMMARY"; fi
        printf 'exit-code=%s\nreports=%s\n' "$code" "$reports" >>"$GITHUB_OUTPUT"
        exit "$code"
