resources: [service.yaml, release.yaml]
configMapGenerator:
  - {name: stall, files: [values.yaml], options: {disableNameSuffixHash: true}}
