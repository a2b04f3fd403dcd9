# An empty map is a change where the server compares by reflection, even if the base has it too.
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: bare}, immutable: true}
accepted: [{data: {}}]
refused: [{binaryData: {}}]
---
base: {apiVersion: v1, kind: Secret, metadata: {name: bare}, immutable: true}
accepted: [{stringData: {}}]
refused: [{data: {}}]
---
base: {apiVersion: v1, kind: Secret, metadata: {name: text}, immutable: true, stringData: {a: b}}
accepted: [{data: {}}]
---
base: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: blank}, provisioner: example.com/a, parameters: {}}
accepted: [{parameters: null}]
refused: [{}]
---
# Bytes, times, and structs that are no pointers.
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: binary}, immutable: true, binaryData: {a: Yg==}}
accepted: [{binaryData: {a: [98]}}]
---
base: {apiVersion: events.k8s.io/v1, kind: Event, metadata: {name: timed}, eventTime: "2024-01-01T00:00:00.000000Z", reportingController: example.com/a, reportingInstance: a, action: a, reason: a, type: Normal}
accepted: [{eventTime: "2024-01-01T01:00:00.000000+01:00"}, {deprecatedSource: {}}, {regarding: {}}]
refused: [{eventTime: "2024-01-01T00:00:00.000001Z"}, {related: {}}]
---
since: "1.34"
base: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: bare}, spec: {}}
accepted: [{spec: {devices: {}}}]
---
base: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: classless}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
accepted: [{metadata: {annotations: {volume.beta.kubernetes.io/storage-class: ""}}}]
refused: [{metadata: {annotations: {volume.beta.kubernetes.io/storage-class: a}}}]
---
# A null item is a zero, but cannot be merged by its name.
base: {apiVersion: v1, kind: Pod, metadata: {name: zeros}, spec: {securityContext: {supplementalGroups: [0]}, containers: [{name: a, image: a, args: [a, ""]}], volumes: [{name: a, projected: {sources: [{}]}}]}}
accepted:
- {spec: {containers: {args: [a, null]}}}
- {spec: {securityContext: {supplementalGroups: [null]}}}
- {spec: {volumes: {projected: {sources: [null]}}}}
refused:
- {spec: {containers: {args: [null, ""]}}}
---
base: {apiVersion: v1, kind: PodTemplate, metadata: {name: pulling}, template: {spec: {imagePullSecrets: [{name: a}], containers: [{name: a, image: a}]}}}
accepted: [{template: {spec: {imagePullSecrets: {name: ""}}}}]
refused: [{template: {spec: {imagePullSecrets: [{name: a}, null]}}}]
---
base: {apiVersion: v1, kind: PodTemplate, metadata: {name: public}, template: {spec: {containers: [{name: a, image: a}]}}}
accepted: [{template: {spec: {imagePullSecrets: [null]}}}]
---
base: {apiVersion: v1, kind: ServiceAccount, metadata: {name: named}, secrets: [{name: a}], imagePullSecrets: [{name: a}]}
accepted: [{imagePullSecrets: [null]}]
refused: [{secrets: [null]}, {secrets: [{namespace: a}]}]
---
# The server writes a claim template's type anew, whatever it says.
base: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: typed}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
accepted: [{spec: {volumeClaimTemplates: {apiVersion: v2}}}, {spec: {volumeClaimTemplates: {kind: Claim}}}]
refused: [{spec: {volumeClaimTemplates: {metadata: {name: b}}}}]
---
# A zero amount, or an empty policy, takes no default.
base: {apiVersion: v1, kind: Pod, metadata: {name: limited}, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]}}
accepted: [{spec: {containers: {resources: {requests: {cpu: 1000m}}}}}]
refused: [{spec: {containers: {resources: {requests: {cpu: 0}}}}}]
---
base: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: deleting}, provisioner: example.com/a}
accepted: [{reclaimPolicy: Delete}]
refused: [{reclaimPolicy: ""}]
---
# A null request falls back to the limit in a Pod, but not in a template.
base: {apiVersion: v1, kind: Pod, metadata: {name: requested}, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}, requests: {cpu: 1}}}]}}
accepted: [{spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}, requests: {cpu: null}}}]}}]
---
base: {apiVersion: batch/v1, kind: Job, metadata: {name: requested}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, resources: {limits: {cpu: 1}, requests: {cpu: 1}}}]}}}}
refused: [{spec: {template: {spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}, requests: {cpu: null}}}]}}}}]
