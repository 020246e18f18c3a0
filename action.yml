name: modcheck
description: Proves or refutes implementations of % and //, as a merge gate or a nightly campaign

inputs:
  arguments:
    description: The command and its options, one word to a line
    default: gate
  working-directory:
    description: Where to run it
    default: .

runs:
  using: composite
  steps:
    - if: runner.environment == 'github-hosted'
      shell: bash
      run: sudo add-apt-repository --yes ppa:ubuntu-toolchain-r/test # GCC 16
    - id: source
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/tools/setup"
        key=$(cd "$GITHUB_ACTION_PATH" && {
          find CMakeLists.txt oracle targets fuzz tools -type f -print0 | sort -z | xargs -0 cat
          dpkg-query --show 'libllvm*' 'libz3*' libc6 libstdc++6
        } | sha256sum)
        echo "key=${key%% *}" >>"$GITHUB_OUTPUT"
    - id: built
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/modcheck-bin
        key: modcheck-${{ steps.source.outputs.key }}
    - if: steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/tools/run" --version
        cp -r "$GITHUB_ACTION_PATH/build/bin" "$RUNNER_TEMP/modcheck-bin"
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        echo "$RUNNER_TEMP/modcheck-bin" >>"$GITHUB_PATH"
        mapfile -t words < <(grep . <<<"$ARGUMENTS")
        "$RUNNER_TEMP/modcheck-bin/modcheck" "${words[@]}"
