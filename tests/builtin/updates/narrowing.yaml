# A gated pod's nodes may only get fewer.
base: {apiVersion: v1, kind: Pod, metadata: {name: held}, spec: {schedulingGates: [{name: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a]}]}]}}}, containers: [{name: a, image: a}]}}
accepted:
- {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: {matchExpressions: [{key: a, operator: In, values: [a]}, {key: b, operator: Exists}]}}}}}}
refused:
- {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: {matchExpressions: {values: [a, b]}}}}}}}
- {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a]}]}, {}]}}}}}
---
# A beta label may only become its own stable form.
base: {apiVersion: v1, kind: PersistentVolume, metadata: {name: beta}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}}}}
accepted: [{spec: {nodeAffinity: {required: {nodeSelectorTerms: {matchExpressions: {key: kubernetes.io/os}}}}}}]
refused: [{spec: {nodeAffinity: {required: {nodeSelectorTerms: {matchExpressions: {key: kubernetes.io/arch}}}}}}]
---
# An address that stays must still fit what changes beside it.
base: {apiVersion: v1, kind: Service, metadata: {name: addressed}, spec: {clusterIP: 10.0.0.50, ports: [{port: 80}]}}
accepted: [{spec: {ipFamilies: [IPv4]}}]
refused: [{spec: {ipFamilies: [IPv6]}}]
---
base: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: ranged}, spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]}]}}
accepted: [{spec: {egress: {to: {ipBlock: {cidr: 10.0.0.0/9}}}}}]
refused: [{spec: {egress: {to: {ipBlock: {cidr: 10.0.0.0/16}}}}}]
