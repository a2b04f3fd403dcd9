apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  volumes:
  - {name: a, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
  - {name: b, hostPath: {path: /var/log, type: Directory}}
  - {name: c, secret: {secretName: keys, defaultMode: 256, items: [{key: key, path: keys/key, mode: 256}]}}
  - {name: d, configMap: {name: settings, defaultMode: 420, optional: true}}
  - {name: e, nfs: {server: files, path: /export}}
  - {name: f, csi: {driver: csi.example.com, volumeAttributes: {size: small}, nodePublishSecretRef: {name: keys}}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  volumes:
  - name: a
    downwardAPI:
      defaultMode: 420
      items:
      - {path: labels, mode: 420, fieldRef: {fieldPath: metadata.labels}}
      - {path: memory, resourceFieldRef: {containerName: app, resource: requests.memory, divisor: 1Mi}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  serviceAccountName: runner
  volumes:
  - name: a
    projected:
      defaultMode: 420
      sources:
      - secret: {name: keys, items: [{key: key, path: key}]}
      - configMap: {name: settings}
      - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
      - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
      - clusterTrustBundle: {path: roots, signerName: example.com/ca, labelSelector: {matchLabels: {live: all}}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  volumes:
  - name: a
    ephemeral:
      volumeClaimTemplate:
        metadata: {labels: {app: web}, annotations: {note: text}}
        spec:
          accessModes: [ReadWriteOnce]
          resources: {requests: {storage: 1Gi}}
          dataSource: {kind: PersistentVolumeClaim, name: seed}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  volumes:
  - {name: a, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
  - {name: b, gcePersistentDisk: {pdName: disk, partition: 1}}
  - {name: c, azureDisk: {diskName: disk, diskURI: /subscriptions/1, kind: Managed, cachingMode: None}}
  - {name: d, azureFile: {secretName: keys, shareName: share}}
  - {name: e, cinder: {volumeID: vol, secretRef: {name: keys}}}
  - {name: f, vsphereVolume: {volumePath: disk.vmdk}}
  - {name: g, photonPersistentDisk: {pdID: disk}}
  - {name: h, portworxVolume: {volumeID: vol}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  volumes:
  - name: a
    iscsi:
      targetPortal: 192.0.2.1:3260
      iqn: iqn.2001-04.com.example:disk
      lun: 1
      initiatorName: eui.0123456789ABCDEF
      chapAuthSession: true
      secretRef: {name: keys}
  - {name: b, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
  - {name: c, rbd: {monitors: [ceph], image: disk}}
  - {name: d, cephfs: {monitors: [ceph]}}
  - {name: e, glusterfs: {endpoints: gluster, path: share}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  volumes:
  - {name: a, gitRepo: {repository: repo.git, directory: src}}
  - {name: b, flexVolume: {driver: example/lvm, options: {size: small}}}
  - {name: c, flocker: {datasetName: data}}
  - {name: d, quobyte: {registry: "registry:7861", volume: vol, tenant: shop}}
  - {name: e, scaleIO: {gateway: gateway, system: scaleio, volumeName: vol, secretRef: {name: keys}}}
  - {name: f, storageos: {volumeName: vol, volumeNamespace: shop, secretRef: {name: keys}}}
