apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  hostNetwork: true
  containers: [{name: app, image: app, ports: [{containerPort: 8080, hostPort: 80}]}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  os: {name: windows}
  securityContext: {runAsUser: 1000}
