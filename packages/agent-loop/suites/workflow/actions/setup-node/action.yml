name: A stand-in for actions/setup-node
description: Keeps this machine's Node, and gives npm a folder of its own for global packages.
inputs:
  node-version: {}
  package-manager-cache: {}
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        echo "npm_config_prefix=$HOME/node" >> "$GITHUB_ENV"
        echo "$HOME/node/bin" >> "$GITHUB_PATH"
