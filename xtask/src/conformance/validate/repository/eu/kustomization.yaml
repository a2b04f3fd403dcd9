resources: [../base]
namePrefix: eu-
patches:
  - path: sidecar.yaml
