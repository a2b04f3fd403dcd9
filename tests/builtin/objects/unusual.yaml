apiVersion: v1
kind: Pod
metadata:
  name: 0.a-b.c
  labels: {a: "", A_b.c-D: 0_a.B-c}
  annotations: {Example.COM/Note: "", container.apparmor.security.beta.kubernetes.io/0a: localhost/any}
spec:
  terminationGracePeriodSeconds: -5
  hostAliases: [{ip: 010.000.002.001}, {ip: "::ffff:192.0.2.1"}, {ip: "::"}]
  containers:
  - name: 0a
    image: not an image
    ports: [{name: 1-a, containerPort: 65535, hostPort: 1}, {containerPort: 65535, hostPort: 1, protocol: SCTP}]
    env:
    - {name: .a-b}
    - {name: NOTE, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['Example.COM/Note']"}}}
    - {name: HOST, valueFrom: {fieldRef: {fieldPath: spec.host}}}
    - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: .a..b}}}
    - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}
    envFrom: [{secretRef: {name: keys-}}]
    resources: {requests: {cpu: "-0", kubernetes.io/batch: 0.5}, limits: {example.com/gpu: 1000m}}
    lifecycle: {preStop: {sleep: {seconds: 1}}}
    volumeMounts: [{name: a, mountPath: "c:\\data", subPath: ..a/b../.}]
  volumes: [{name: a, hostPath: {path: relative//..., type: ""}}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  dnsConfig: {searches: [., _sip._tcp.example.com]}
  containers: [{name: app, image: app, env: [{name: "1 odd: name"}], lifecycle: {preStop: {sleep: {seconds: 0}}}}]
  initContainers:
  - {name: proxy, image: proxy, restartPolicy: Always, lifecycle: {preStop: {httpGet: {port: 80}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]
  volumes:
  - {name: a, iscsi: {targetPortal: portal, iqn: "iqn.2001-04.com.example:a:b", lun: 0}}
  - {name: b, fc: {wwids: [3600508b4], lun: 999}}
  - {name: c, azureDisk: {diskName: disk, diskURI: "https://example.com/disk.vhd"}}
  - {name: d, csi: {driver: CSI.Example.com}}
  - {name: e, projected: {sources: [{}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: sample}
spec:
  selector: {matchExpressions: [{key: old, operator: NotIn, values: ["yes"]}]}
  template:
    spec:
      containers:
      - name: db
        image: " "
        resources: {requests: {cpu: 1}, limits: {cpu: 1}}
        volumeDevices: [{name: data, devicePath: /dev/xvda}]
      volumes: [{name: data, emptyDir: {}}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: .5Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: sample}
spec:
  updateStrategy: {rollingUpdate: {maxSurge: 100%, maxUnavailable: 0%}}
  selector: {matchLabels: {app: ""}}
  template:
    metadata: {labels: {app: ""}}
    spec: {containers: [{name: agent, image: agent}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sample}
spec:
  schedule: " 5/90  0-23/2,7 ? JAN-dec SUN "
  timeZone: Etc/GMT+5
  jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: work, image: work}]}}}}
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec:
  clusterIP: None
  clusterIPs: [None]
  ipFamilyPolicy: RequireDualStack
  ipFamilies: [IPv6, IPv4]
  ports: [{name: 1st-port-with-a-long-name, port: 1, targetPort: 0}]
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {type: ExternalName, externalName: 192.0.2.1, ports: [{port: 80, nodePort: 30080}], selector: {app: web}}
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {type: LoadBalancer, loadBalancerSourceRanges: [" 192.0.2.1/24 ", "::/0"], ports: [{port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: sample}
spec:
  tls: [{}]
  rules:
  - http:
      paths:
      - {pathType: ImplementationSpecific, backend: {resource: {kind: Bucket, name: "a:b"}}}
      - {path: /.well-known/(.*), pathType: Exact, backend: {service: {name: api, port: {number: 1, name: ""}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: sample}
spec: {policyTypes: [Egress, Egress], egress: [{ports: [{}], to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.1/8]}}]}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: sample}
spec:
  hard:
    fast.storageclass.storage.k8s.io/requests.storage: 1.5Gi
    requests.example.com/gpu: 0.5
    requests.hugepages-2Mi: 1Gi
    limits.ephemeral-storage: 1Gi
---
apiVersion: v1
kind: LimitRange
metadata: {name: sample}
spec: {limits: [{type: example.com/image, max: {storage: 1Gi}, default: {storage: 1Gi}}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: sample}
spec:
  paramKind: {apiVersion: example.com/v1, kind: Limits}
  matchConstraints:
    resourceRules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: [pods, "*", pods/exec]}]
  matchConditions: [{name: example.com/users, expression: "!authorizer.group('').resource('pods').check('get').allowed()"}]
  validations:
  - expression: >
      object.spec.containers.all(c, c.?resources.?limits.hasValue() && quantity(c.resources.limits.cpu).isInteger())
      && type(params.max) == int && sets.contains([1], [1]) && optional.of(namespaceObject).hasValue()
    messageExpression: "'%s is refused'.format([request.name])"
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: sample}
spec:
  capacity: {storage: "+1e3"}
  accessModes: [ReadWriteOncePod, ReadWriteOncePod]
  persistentVolumeReclaimPolicy: Recycle
  hostPath: {path: /data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: sample}
spec:
  accessModes: [ReadWriteMany]
  storageClassName: ""
  resources: {requests: {storage: 1m, other: -1}}
  dataSource: {kind: Unknown, name: dropped}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: sample}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app}]}
