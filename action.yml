name: kubemend validate
description: Gives the API server's verdict on Kubernetes manifests, offline, as annotations on a pull request.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: The files and folders to check, one to a line.
    default: .
  args:
    description: Further flags of `kubemend validate`, separated by spaces or lines. No shell reads them.
    default: ""
  new-only:
    description: On a pull request, show and fail only on findings that its base lacks. `false` checks everything.
    default: "true"

runs:
  using: composite
  steps:
    - shell: bash
      env:
        KUBEMEND_RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
        KUBEMEND_REF: ${{ github.action_ref }}
        KUBEMEND_PATHS: ${{ inputs.paths }}
        KUBEMEND_ARGS: ${{ inputs.args }}
        KUBEMEND_NEW_ONLY: ${{ inputs.new-only }}
        KUBEMEND_BASE: ${{ github.event.pull_request.base.sha }}
      run: '"$GITHUB_ACTION_PATH/.github/action.sh"'
