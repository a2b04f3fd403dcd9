apiVersion: v1
kind: ConfigMap
metadata: {name: sample, namespace: shop}
immutable: true
data: {app.conf: text}
binaryData: {logo: dGVhbA==}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
type: Opaque
data: {key: dGVhbA==}
stringData: {note: text}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/tls
data: {tls.crt: dGVhbA==}
stringData: {tls.key: text}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: "{}"}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/basic-auth
stringData: {username: admin}
---
apiVersion: v1
kind: Secret
metadata: {name: sample}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: dGVhbA==}
---
apiVersion: v1
kind: Secret
metadata: {name: sample, annotations: {kubernetes.io/service-account.name: runner}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: sample}
automountServiceAccountToken: false
secrets: [{name: keys}]
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: Namespace
metadata: {name: sample, namespace: ignored, labels: {pod-security.kubernetes.io/enforce: baseline}}
spec: {finalizers: [kubernetes]}
status: {phase: Active}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: sample}
spec:
  hard: {requests.cpu: 4, limits.memory: 8Gi, pods: 10, services.nodeports: "2", count/jobs.batch: 5}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: sample}
spec:
  hard: {cpu: 4}
  scopes: [NotTerminating]
  scopeSelector:
    matchExpressions:
    - {scopeName: PriorityClass, operator: In, values: [high]}
    - {scopeName: NotBestEffort, operator: Exists}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sample}
spec:
  limits:
  - type: Container
    min: {cpu: 100m}
    max: {cpu: 2}
    default: {cpu: 1}
    defaultRequest: {cpu: 200m}
    maxLimitRequestRatio: {cpu: 10}
  - {type: Pod, max: {memory: 1Gi}}
  - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
