base: {apiVersion: v1, kind: PersistentVolume, metadata: {name: x}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}}
cases:
- {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: "a"}}}
- {metadata: {annotations: {volume.beta.kubernetes.io/mount-options: "a"}}}
- {spec: {persistentVolumeReclaimPolicy: Recycle}}
- {spec: {persistentVolumeReclaimPolicy: Recycle, hostPath: {path: /}}}
- {spec: {accessModes: [ReadWriteOncePod, ReadWriteOnce]}}
- {spec: {capacity: {cpu: 1}}}
- {spec: {hostPath: null, local: {path: /a}}}
- {spec: {hostPath: null, rbd: {monitors: [a], image: i}}}
- {spec: {volumeAttributesClassName: a}}
- {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}}}}
---
base: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
cases:
- {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: "a"}}}
- {spec: {dataSourceRef: {kind: Snapshot, name: a}}}
- {spec: {dataSourceRef: {apiGroup: A_, kind: Snapshot, name: a}}}
- {spec: {dataSourceRef: {apiGroup: a.io, kind: A, name: a}, dataSource: {apiGroup: b.io, kind: A, name: a}}}
---
base: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: x}, provisioner: a}
cases:
- {allowedTopologies: [{matchLabelExpressions: [{key: failure-domain.beta.kubernetes.io/zone, values: [a]}]}]}
- {allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a]}]}, {matchLabelExpressions: [{key: a, values: [a]}]}]}
- {allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a, a]}]}]}
- {parameters: {"": a}}
---
base: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: x}, storageClassName: a}
cases:
- {nodeTopology: {matchLabels: {beta.kubernetes.io/os: a}}}
---
base: {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: x}}
cases:
- {spec: {drivers: [{name: a, nodeID: a, topologyKeys: [a, a]}]}}
---
base: {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: x}, spec: {attacher: a, nodeName: a, source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a}}}}}
cases:
- {spec: {source: {inlineVolumeSpec: {claimRef: {name: a}}}}}
- {spec: {source: {inlineVolumeSpec: {capacity: {storage: 1Gi}}}}}
- {spec: {source: {inlineVolumeSpec: {storageClassName: a}}}}
- {spec: {source: {inlineVolumeSpec: {persistentVolumeReclaimPolicy: Delete}}}}
- {spec: {source: {inlineVolumeSpec: {volumeMode: Block}}}}
- {spec: {source: {inlineVolumeSpec: {csi: null}}}}
