kubernetes: "1.33"
openshift: "3.11"
spec: []
crd: [crds]
repair: []
skip-repair: [memory-unit]
no-narrowing: false
offline: true
mirror: https://mirror.example.com/github
patch:
  quantity: ["Kite:spec.weight"]
  raw-extension: [spec.extras]
  leave: [spec.line]
  trim-descriptions: true
validate:
  exclude: [spec.json, "*.draft.yaml"]
  ignore-missing-schemas: true
  deny-warnings: true
  skip-kind: [Secret]
  skip-group: [batch]
  skip-rule: [duplicate-key]
  skip-field: [sops]
  skip-annotation: [example.com/unchecked=yes]
  bounds:
    requests.cpu: {min: 150m, max: 2}
    limits.memory: {required: true}
  kube-linter-config: linter.yaml
  param: {REPLICAS: -1}
  param-file: [values.env]
