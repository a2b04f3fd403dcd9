apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: sample}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  volumeMode: Block
  storageClassName: fast
  volumeName: disk
  volumeAttributesClassName: gold
  selector: {matchLabels: {disk: ssd}}
  resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: seed}
status: {phase: Bound, accessModes: [ReadWriteOnce]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: sample}
spec:
  accessModes: [ReadWriteOncePod]
  resources: {requests: {storage: 1000}}
  dataSourceRef: {apiGroup: example.com, kind: Seed, name: seed}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: sample}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Retain
  storageClassName: fast
  volumeAttributesClassName: gold
  volumeMode: Filesystem
  mountOptions: [noatime]
  claimRef: {namespace: shop, name: data}
  csi:
    driver: csi.example.com
    volumeHandle: vol-1
    nodePublishSecretRef: {name: keys, namespace: shop}
    nodeStageSecretRef: {name: keys, namespace: shop}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: sample}
spec:
  capacity: {storage: 1000}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/disk}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: host, operator: In, values: [node-1]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: sample}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureFile: {secretName: keys, shareName: share, secretNamespace: shop}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: sample}
provisioner: example.com/disk
parameters: {type: ssd}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
mountOptions: [noatime]
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [east]}]}]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: sample}
driverName: csi.example.com
parameters: {iops: "500"}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: sample}
spec:
  attachRequired: false
  fsGroupPolicy: File
  volumeLifecycleModes: [Ephemeral]
  tokenRequests: [{audience: vault, expirationSeconds: 3600}]
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: sample}
spec: {drivers: [{name: csi.example.com, nodeID: node-1, topologyKeys: [zone], allocatable: {count: 8}}]}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: sample}
storageClassName: fast
capacity: 1000
maximumVolumeSize: 100
nodeTopology: {matchLabels: {zone: east}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: sample}
spec: {attacher: csi.example.com, nodeName: node-1, source: {persistentVolumeName: disk}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: sample}
spec:
  attacher: csi.example.com
  nodeName: node-1
  source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: csi.example.com, volumeHandle: vol-1}}}
