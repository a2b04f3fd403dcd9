- id: kubemend-validate
  name: kubemend validate
  description: Gives the API server's verdict on Kubernetes manifests, offline.
  language: rust
  entry: kubemend validate
  # A folder rather than the changed files: in it, kubemend finds the CRDs and skips other YAML.
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|json)$

- id: kubemend-patch
  name: kubemend patch
  description: Patches CRDs in place, so that they accept what their Go types do.
  language: rust
  entry: kubemend patch --write
  files: \.ya?ml$
  require_serial: true

- id: kubemend-chart
  name: kubemend generate --chart
  description: Writes the values.schema.json of each chart that has changed. It needs helm.
  language: rust
  entry: kubemend generate --chart
  files: (^|/)(Chart\.yaml|values\.yaml|values\.schema\.json|templates/.*|ci/.*\.ya?ml)$
  require_serial: true
