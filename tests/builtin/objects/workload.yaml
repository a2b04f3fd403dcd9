apiVersion: apps/v1
kind: Deployment
metadata: {name: sample, namespace: shop, finalizers: [example.com/keep]}
spec:
  replicas: 3
  minReadySeconds: 10
  revisionHistoryLimit: 5
  progressDeadlineSeconds: 120
  paused: false
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: web}
    matchExpressions: [{key: tier, operator: In, values: [front]}, {key: old, operator: DoesNotExist}]
  template:
    metadata:
      name: web
      namespace: shop
      labels: {app: web, tier: front}
      annotations: {note: text}
      finalizers: [example.com/keep]
    spec:
      restartPolicy: Always
      containers: [{name: app, image: app}]
      initContainers: [{name: setup, image: setup}]
status: {replicas: 1, conditions: [{type: Available, status: "True"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sample}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: true
      containers: [{name: app, image: app, ports: [{containerPort: 80}], resources: {limits: {example.com/gpu: 1}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: sample}
spec:
  serviceName: db
  replicas: 3
  minReadySeconds: 5
  revisionHistoryLimit: 5
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      restartPolicy: Always
      containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, labels: {app: db}}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: fast
      volumeMode: Filesystem
      selector: {matchLabels: {disk: ssd}}
      resources: {requests: {storage: 1Gi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: sample}
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: db, ports: [{name: sql, containerPort: 5432}], env: [{name: MODE}]}]
      hostname: db
      subdomain: db
      volumes: [{name: settings, configMap: {name: settings}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: sample}
spec:
  minReadySeconds: 5
  revisionHistoryLimit: 5
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {restartPolicy: Always, containers: [{name: agent, image: agent}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: sample}
spec:
  updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1}}
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: agent, image: agent}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: sample}
spec:
  replicas: 2
  minReadySeconds: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {restartPolicy: Always, containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: sample}
spec:
  replicas: 2
  minReadySeconds: 5
  selector: {app: web}
  template:
    metadata: {labels: {app: web}}
    spec: {restartPolicy: Always, containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: sample}
template:
  metadata: {labels: {app: web}}
  spec: {activeDeadlineSeconds: 5, containers: [{name: app, image: app}]}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: sample}
revision: 1
data: {spec: any}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: sample}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: sample}
spec: {maxUnavailable: 1}
