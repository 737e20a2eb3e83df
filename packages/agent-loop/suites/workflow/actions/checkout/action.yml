name: A stand-in for actions/checkout
description: Fetches every branch with the job's own token, which it keeps in git's configuration unless told not to.
inputs:
  token:
    default: ${{ github.token }}
  fetch-depth:
    default: "1"
  persist-credentials:
    default: "true"
runs:
  using: composite
  steps:
    - shell: bash
      env:
        TOKEN: ${{ inputs.token }}
        DEPTH: ${{ inputs.fetch-depth }}
        PERSIST: ${{ inputs.persist-credentials }}
      run: |
        git init --quiet .
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        key="http.$GITHUB_SERVER_URL/.extraheader"
        git config "$key" "AUTHORIZATION: basic $(node --print 'btoa(`x-access-token:${process.env.TOKEN}`)')"
        if [ "$DEPTH" = 0 ]; then git fetch --quiet origin; else git fetch --quiet --depth "$DEPTH" origin; fi
        git checkout --quiet --force -B main refs/remotes/origin/main
        [ "$PERSIST" = true ] || git config --unset "$key"
