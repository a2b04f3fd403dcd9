resources: [../base]
namespace: Replaced_By_Flux
patches:
  - patch: '[{"op": "add", "path": "/spec/suspend", "value": true}]'
    target: {kind: HelmRelease, name: stalls} # warning
