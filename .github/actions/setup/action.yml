name: pcheckout setup
description: Puts pcheckout on PATH, also under the name git. Run it before actions/checkout, which then uses it.
outputs:
  folder:
    description: The folder that holds the shim.
    value: ${{ steps.shim.outputs.folder }}
runs:
  using: composite
  steps:
    - name: Look for an earlier build
      id: build
      shell: bash
      working-directory: ${{ github.action_path }}/../../..
      run: |
        source=$(find ./*.props src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "key=pcheckout-$RUNNER_OS-$RUNNER_ARCH-$source" >>"$GITHUB_OUTPUT"
        echo "folder=$RUNNER_TEMP/pcheckout" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      id: cache
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ steps.build.outputs.folder }}
    - uses: actions/setup-dotnet@v5
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        dotnet-version: 10.0.x
    - name: Build pcheckout
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # In its own folder, so that no global.json of the job's applies.
      working-directory: ${{ github.action_path }}/../../..
      env:
        FOLDER: ${{ steps.build.outputs.folder }}
      run: >
        dotnet publish src/ParallelCheckout.Cli -c Release --use-current-runtime --self-contained -o "$FOLDER"
        -p:MinVerSkip=true -p:RunAnalyzers=false
    - name: Install the shim
      id: shim
      shell: bash
      env:
        FOLDER: ${{ steps.build.outputs.folder }}
      run: |
        "$FOLDER/pcheckout" shim "$FOLDER-git"
        printf '%s\n' "$FOLDER" "$FOLDER-git" >>"$GITHUB_PATH"
        echo "folder=$FOLDER-git" >>"$GITHUB_OUTPUT"
