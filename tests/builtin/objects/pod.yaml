apiVersion: v1
kind: Pod
metadata:
  name: sample
  namespace: shop
  labels: {app: web, example.com/tier: front}
  annotations: {example.com/note: any text}
  finalizers: [example.com/keep, orphan]
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 1f0c, controller: true, blockOwnerDeletion: true}
  creationTimestamp: "2024-03-09T10:00:00Z"
  generation: 1
spec:
  containers: [{name: app, image: app}]
status:
  phase: Running
  conditions: [{type: Ready, status: "True"}]
  containerStatuses: [{name: app, ready: true, resources: {limits: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  generateName: sample-
  annotations:
    controller.kubernetes.io/pod-deletion-cost: "10"
    container.apparmor.security.beta.kubernetes.io/app: runtime/default
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
spec:
  containers: [{name: app, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  restartPolicy: OnFailure
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 600
  dnsPolicy: ClusterFirst
  nodeSelector: {disk: ssd}
  serviceAccountName: runner
  automountServiceAccountToken: false
  nodeName: node-1
  hostname: web
  subdomain: pods
  schedulerName: custom
  priorityClassName: high
  priority: 10
  preemptionPolicy: Never
  runtimeClassName: sandbox
  overhead: {cpu: 10m}
  enableServiceLinks: false
  shareProcessNamespace: true
  hostPID: false
  imagePullSecrets: [{name: registry}]
  readinessGates: [{conditionType: example.com/ready}]
  hostAliases: [{ip: 192.0.2.1, hostnames: [db.local]}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  serviceAccount: runner
  schedulingGates: [{name: example.com/quota}]
  dnsPolicy: None
  dnsConfig:
    nameservers: [192.0.2.1, "2001:db8::1", 192.0.2.3]
    searches: [svc.example.com.]
    options: [{name: ndots, value: "2"}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  tolerations:
  - {key: dedicated, operator: Equal, value: batch, effect: NoExecute, tolerationSeconds: 60}
  - {operator: Exists}
  - {key: spot, operator: Exists, effect: NoSchedule}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  topologySpreadConstraints:
  - maxSkew: 1
    minDomains: 2
    topologyKey: zone
    whenUnsatisfiable: DoNotSchedule
    nodeAffinityPolicy: Honor
    nodeTaintsPolicy: Ignore
    matchLabelKeys: [revision]
    labelSelector: {matchLabels: {app: web}}
  - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - {key: zone, operator: In, values: [east]}
          - {key: cores, operator: Gt, values: ["4"]}
          - {key: gpu, operator: Exists}
          matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 10, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: zone
        namespaces: [shop]
        namespaceSelector: {matchLabels: {team: shop}}
        labelSelector: {matchExpressions: [{key: app, operator: In, values: [db]}, {key: old, operator: DoesNotExist}]}
        matchLabelKeys: [revision]
        mismatchLabelKeys: [tenant]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  os: {name: linux}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    seLinuxOptions: {level: "s0:c1"}
    seccompProfile: {type: Localhost, localhostProfile: profiles/audit.json}
    sysctls: [{name: net.core.somaxconn, value: "1024"}]
  hostNetwork: false
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  securityContext:
    appArmorProfile: {type: Localhost, localhostProfile: audit}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  securityContext: {supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  os: {name: windows}
  hostNetwork: true
  securityContext:
    windowsOptions: {runAsUserName: 'corp\worker', gmsaCredentialSpecName: gmsa, gmsaCredentialSpec: "{}", hostProcess: true}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  hostUsers: false
  hostIPC: false
  containers: [{name: app, image: app, securityContext: {procMount: Unmasked}}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  hostNetwork: true
  containers: [{name: app, image: app, ports: [{containerPort: 53, hostPort: 53, protocol: UDP}, {containerPort: 80}]}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  resources: {requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}
  containers: [{name: app, image: app, resources: {requests: {cpu: 500m}, limits: {memory: 512Mi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  resourceClaims: [{name: gpu, resourceClaimName: shared}, {name: nic, resourceClaimTemplateName: nic}]
  containers: [{name: app, image: app, resources: {claims: [{name: gpu, request: first}]}}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  hostnameOverride: web.example.com
  containers:
  - name: app
    image: app
    lifecycle: {stopSignal: SIGUSR1}
    restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
