apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/tls
stringData: {tls.crt: "-----BEGIN CERTIFICATE-----"}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: "user:password"}
