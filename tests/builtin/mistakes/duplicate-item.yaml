apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  initContainers: [{name: app, image: setup}]
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {ports: [{name: a, port: 80}, {name: b, port: 80, protocol: TCP}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: sample}
data: {logo: text}
binaryData: {logo: dGVhbA==}
