apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/tls
stringData: {tls.crt: text}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: "user:password"}
