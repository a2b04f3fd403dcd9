apiVersion: v1
kind: Pod
metadata: {name: old, name: big, namespace: shop}
sops: {}
spec:
  containers:
  - {name: a, image: a, resources: {requests: {cpu: 4, memory: 400m}}}
---
{apiVersion: example.com/v1, kind: Kite, metadata: {name: a}, spec: {tails: 10}}
---
{apiVersion: other.example.com/v1, kind: Balloon, metadata: {name: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: A}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: a}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: A, annotations: {example.com/unchecked: "yes"}}}
---
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: a}
parameters: [{name: NAME}, {name: REPLICAS}]
objects:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: "${NAME}"}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: a}
  spec:
    replicas: ${{REPLICAS}}
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 1}, limits: {memory: 1Gi}}}]}
