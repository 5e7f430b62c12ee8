name: pcheckout check
description: Fails when a tree has names that cannot be checked out on Windows. Run actions/checkout first.
inputs:
  revision:
    description: The revision to check.
    default: HEAD
  sarif-file:
    description: Also write the findings to this file as SARIF.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-dotnet@v5
      with:
        dotnet-version: 10.0.x
    - name: Build pcheckout
      shell: bash
      # In its own folder, so that the global.json of the repository under check does not apply.
      working-directory: ${{ github.action_path }}/../../..
      run: dotnet publish src/ParallelCheckout.Cli -c Release -o "$RUNNER_TEMP/pcheckout" -p:MinVerSkip=true -p:RunAnalyzers=false
    - name: Check
      shell: bash
      env:
        REVISION: ${{ inputs.revision }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        check() { dotnet "$RUNNER_TEMP/pcheckout/pcheckout.dll" check "$@" "$REVISION"; }
        if [ -n "$SARIF_FILE" ]; then
          check --format=sarif >"$SARIF_FILE" || [ $? = 1 ]
        fi
        check
