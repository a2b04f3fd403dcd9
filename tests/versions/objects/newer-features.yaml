# Valid from 1.36 on, and rich in what 1.35 to 1.37 began to validate.
apiVersion: v1
kind: Pod
metadata: {name: till}
spec:
  hostnameOverride: till.shop
  hostAliases: [{ip: 192.0.2.1, hostnames: [stock]}]
  initContainers:
  - {name: wait, image: wait, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}
  containers:
  - name: web
    image: till
    restartPolicy: Never
    restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
    env: [{name: MODE, valueFrom: {fileKeyRef: {volumeName: work, path: settings.env, key: MODE}}}]
    volumeMounts: [{name: assets, mountPath: /assets}]
  volumes:
  - {name: work, emptyDir: {}}
  - {name: assets, image: {reference: example.com/assets, pullPolicy: Always}}
  - name: identity
    projected:
      sources:
      - clusterTrustBundle: {name: shop, path: roots.pem}
      - podCertificate: {signerName: example.com/shop, keyType: ED25519, credentialBundlePath: own.pem}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: stock}
spec:
  selector: {matchLabels: {app: stock}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 2}}
  template:
    metadata: {labels: {app: stock}}
    spec:
      initContainers: [{name: log, image: log, restartPolicy: Always}]
      containers: [{name: db, image: stock}]
      volumes: [{name: assets, image: {reference: example.com/assets}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: till}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: till}
  maxReplicas: 4
  behavior: {scaleUp: {tolerance: 50m}}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: csi.example.com}
spec: {nodeAllocatableUpdatePeriodSeconds: 30, serviceAccountTokenInSecrets: true, tokenRequests: [{audience: shop}]}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: scanner}
spec: {extendedResourceName: example.com/scanner}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: scanner}
spec:
  devices:
    requests:
    - {name: one, exactly: {deviceClassName: scanner, tolerations: [{key: worn, value: slightly, effect: NoSchedule}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: counters}
spec:
  driver: scanner.example.com
  pool: {name: shop, resourceSliceCount: 2}
  allNodes: true
  sharedCounters: [{name: lamp, counters: {hours: {value: "8"}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: devices}
spec:
  driver: scanner.example.com
  pool: {name: shop, resourceSliceCount: 2}
  allNodes: true
  devices:
  - name: front
    taints: [{key: worn, value: slightly, effect: NoSchedule}]
    consumesCounters: [{counterSet: lamp, counters: {hours: {value: "2"}}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: team}
spec:
  reinvocationPolicy: Never
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}
  matchConditions: [{name: always, expression: "true"}]
  mutations:
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}
  - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/paused'}]"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: team}
spec:
  policyName: team
  matchResources: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [deployments]}]}
