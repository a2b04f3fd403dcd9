resources: [../base]
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/minReadySeconds
        value: soon # error
