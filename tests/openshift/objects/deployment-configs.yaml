apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: till}
spec:
  replicas: 2
  minReadySeconds: 5
  revisionHistoryLimit: 3
  selector: {app: till}
  strategy:
    type: Rolling
    activeDeadlineSeconds: 900
    labels: {role: deployer}
    annotations: {example.com/note: deployer}
    resources: {requests: {cpu: 100m}, limits: {cpu: 200m, memory: 64Mi}}
    rollingParams:
      timeoutSeconds: 300
      intervalSeconds: 2
      updatePeriodSeconds: 2
      maxSurge: 0
      maxUnavailable: 30%
      pre:
        failurePolicy: Abort
        execNewPod:
          containerName: web
          command: [migrate]
          env: [{name: MODE, value: up}, {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: main}}}]
          volumes: [work]
      post:
        failurePolicy: Ignore
        tagImages: [{containerName: log, to: {kind: ImageStreamTag, name: "log:live"}}]
  triggers:
  - type: ConfigChange
  - type: ImageChange
    imageChangeParams: {automatic: true, containerNames: [web], from: {kind: ImageStreamTag, name: "till:latest", namespace: images}}
  template:
    metadata: {labels: {app: till, tier: web}}
    spec:
      restartPolicy: Always
      initContainers: [{name: wait, image: wait}]
      containers:
      - name: web
        ports: [{name: http, containerPort: 8080, protocol: TCP}]
        env: [{name: PORT, value: "8080"}]
        envFrom: [{prefix: TILL_, configMapRef: {name: till}}]
        resources: {requests: {memory: 64Mi}, limits: {memory: 128Mi}}
        readinessProbe: {httpGet: {path: /, port: http}}
        volumeMounts: [{name: work, mountPath: /work}]
      - {name: log, image: example.com/log}
      volumes: [{name: work, emptyDir: {}}]
---
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: stock}
spec:
  strategy:
    type: Recreate
    recreateParams:
      timeoutSeconds: 120
      pre: {failurePolicy: Retry, execNewPod: {command: [backup]}}
      mid: {failurePolicy: Abort, execNewPod: {command: [migrate]}}
      post: {failurePolicy: Ignore, tagImages: [{to: {kind: ImageStreamTag, name: "stock:live"}}]}
  triggers: [{type: ImageChange, imageChangeParams: {containerNames: [db], from: {kind: ImageStream, name: stock}}}]
  template:
    metadata: {labels: {app: stock}}
    spec: {containers: [{name: db, image: stock}]}
---
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: vault}
spec:
  test: true
  strategy:
    type: Custom
    customParams: {image: example.com/deployer, command: [deploy], environment: [{name: PACE, value: slow}]}
    rollingParams: {maxSurge: 1}
  template:
    metadata: {labels: {app: vault}}
    spec: {containers: [{name: vault, image: vault}]}
---
# The server passes over what belongs to another type.
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: leftovers}
spec:
  strategy: {recreateParams: {timeoutSeconds: 0, pre: {execNewPod: {env: [{value: a}]}}}}
  triggers: [{type: Manual, imageChangeParams: {automatic: true}}]
  template:
    metadata: {labels: {app: leftovers}}
    spec: {containers: [{name: a, image: " "}]}
