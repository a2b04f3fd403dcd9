# What a sample of a built-in kind starts from, by Go type: values that a schema cannot suggest, or only meaningless ones.
# Null takes a field out: the server refuses a name on an access review.
APIService:
  metadata: {name: v1.example.com}
  spec: {group: example.com, version: v1}
Binding:
  target: {kind: Node, name: example}
CertificateSigningRequestSpec:
  signerName: kubernetes.io/kube-apiserver-client
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTU1FQUNBUUF3RFRFTE1Ba0dBMVVFQXd3Q2FtOHdLakFGQmdNclpYQURJUURSTjhyQ0x4ckJ6cDZJVkpFRgowV3UyNytnL1QrK2FuWXR3Y0JMUGJuZXU0NkFBTUFVR0F5dGxjQU5CQVBFVTlBSStndlhBZUdtdGl4b3c3Mk5GClgrQkl4ZHJ0dGdLYUZ3MUlmZGRGRDdQSlpPNTJ1OGh2MzhFa0twNDd4NlNMM2w5L1pxM0F2cWhkK2FrODdRRT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
Container: {name: app, image: nginx}
CronJobSpec: {schedule: "0 * * * *"}
CustomResourceDefinition:
  metadata: {name: widgets.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Widget, plural: widgets}
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
CrossVersionObjectReference: {apiVersion: apps/v1, kind: Deployment, name: example}
DaemonSetSpec: &selecting
  selector: {matchLabels: {app: example}}
  template: &labelled
    metadata: {labels: {app: example}}
    spec: {containers: [{name: app, image: nginx}]}
DeploymentConfigSpec: {template: *labelled}
DeploymentSpec: *selecting
EndpointSlice: {addressType: IPv4}
IPAddress:
  metadata: {name: 192.0.2.1}
IngressClassSpec: {controller: example.com/ingress}
IngressSpec:
  defaultBackend: {service: {name: example, port: {number: 80}}}
LocalSubjectAccessReview:
  metadata: {name: null, namespace: default}
  spec: {resourceAttributes: {namespace: default}}
MicroTime: "2025-01-01T00:00:00.000000Z"
PersistentVolumeClaimSpec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
PersistentVolumeSpec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
PriorityLevelConfiguration:
  spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
ReplicaSetSpec: *selecting
ReplicationControllerSpec: {template: *labelled}
SelfSubjectAccessReview: {metadata: null}
Service:
  spec: {ports: [{port: 80}]}
ServiceCIDRSpec: {cidrs: [192.0.2.0/24]}
StatefulSetSpec: *selecting
SubjectAccessReview: {metadata: null}
ValidatingAdmissionPolicy:
  spec:
    matchConstraints: &matching
      resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
    validations: [{expression: object.spec.replicas <= 5}]
MutatingAdmissionPolicy:
  spec:
    matchConstraints: *matching
    reinvocationPolicy: Never
    mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{replicas: 2}}"}}]
