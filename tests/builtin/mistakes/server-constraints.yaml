apiVersion: v1
kind: Service
metadata: {name: 1st, labels: {app: a b}}
spec: {ports: [{port: 80, targetPort: "8080", nodePort: 30080}, {name: dns, port: 0, protocol: udp}]}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    livenessProbe: {exec: {command: [check]}, tcpSocket: {port: 80}}
    env: [{name: MODE, value: fast, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]
    resources: {limits: {gpu: 1}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  volumes: [{name: data, emptyDir: {}, hostPath: {path: /data/../etc}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: sample}
spec: {template: {spec: {containers: [{name: work}]}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sample}
spec:
  strategy: {type: Recreate, rollingUpdate: {maxSurge: "1"}}
  selector: {matchExpressions: [{key: app, operator: Exists, values: [web]}]}
  template:
    metadata: {labels: {app: web}}
    spec: {restartPolicy: Never, containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: shop}
