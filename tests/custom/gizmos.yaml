apiVersion: example.com/v1
kind: Gizmo
metadata: {name: valid}
spec: {mode: Remote, address: "https://example.com", limits: {memory: 1Gi}}
---
apiVersion: example.com/v1
kind: Gizmo
metadata: {name: rules}
spec:
  mode: Remote
  replicas: 9
  tags: [a, b, a]
  ports:
  - port: 80
  - {port: 80, protocol: TCP}
  source: {git: a, image: b}
---
apiVersion: example.com/v1
kind: Gizmo
metadata: {name: defaults}
spec:
  mode: Local
  maxReplicas: 0
  address: nowhere
---
apiVersion: example.com/v1
kind: Gizmo
metadata: {name: Rules_Wait}
spec:
  mode: remote
  replica: 2
  maxReplicas: 0
  since: yesterday
  template: {kind: Pod}
---
apiVersion: example.com/v1
kind: Gizmo
metadata: {name: quantities}
spec:
  mode: Local
  limits: {memory: 400m, cpu: 1.5, storage: 1GB, ephemeral-storage: 0.1Gi}
---
apiVersion: example.com/v1beta1
kind: Gizmo
metadata: {name: deprecated}
---
apiVersion: example.com/v1alpha1
kind: Gizmo
metadata: {name: unserved}
---
apiVersion: example.com/v2
kind: Gizmo
metadata: {name: unknown}
---
apiVersion: example.com/v1
kind: Gizmo
metadata: {name: alias}
spec:
  mode: Local
  ports: [&web {port: http}, *web]
