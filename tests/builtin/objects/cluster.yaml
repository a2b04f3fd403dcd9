apiVersion: v1
kind: Node
metadata: {name: sample}
spec:
  podCIDR: 192.0.2.0/24
  podCIDRs: [192.0.2.0/24]
  taints: [{key: dedicated, value: batch, effect: NoSchedule}]
status: {capacity: {cpu: 4}, phase: Running}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: sample}
value: 1000
globalDefault: false
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sample}
handler: sandbox
overhead: {podFixed: {cpu: 10m}}
scheduling: {nodeSelector: {sandbox: ready}, tolerations: [{key: sandbox, operator: Exists}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: sample}
spec:
  holderIdentity: node-1
  leaseDurationSeconds: 40
  leaseTransitions: 1
  renewTime: "2024-03-09T10:00:00.000000Z"
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: sample}
spec:
  signerName: example.com/ca
  expirationSeconds: 3600
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlITE1ITUNBUUF3RVRFUE1BMEdBMVVFQXd3R2MyRnRjR3hsTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowRApBUWNEUWdBRUtMNVArTmZ5akZSZDhMNnlHNmduLzZ3eHd3OSthcGp4eTBBeGdmQlRxKzNrdFlWaGxybTVWLzBHCldaQzM4RXRLS0ZjWWVuRFNvMkJORTY1Q3R4Y3VicUFBTUFvR0NDcUdTTTQ5QkFNQ0EwZ0FNRVVDSVFEaUtZeGoKckhQT2V6QTF4WDQxeUlHUlJUZW10OVBOalV0eEFoeDBkSGF3T3dJZ0t4Ync5MEJ5QmxwYXVwaTRSSmswMDdBUQowU29Jc1NOeUE5OTZJcHpKK2o0PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
apiVersion: v1
kind: Event
metadata: {name: sample, namespace: shop}
involvedObject: {kind: Pod, name: web, namespace: shop}
reason: Started
type: Normal
count: 1
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: sample}
eventTime: "2024-03-09T10:00:00.000000Z"
reportingController: example.com/controller
reportingInstance: controller-1
action: Start
reason: Started
type: Normal
note: It started
series: {count: 2, lastObservedTime: "2024-03-09T10:00:00.000000Z"}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: sample}
spec:
  priorityLevelConfiguration: {name: workload-low}
  matchingPrecedence: 500
  distinguisherMethod: {type: ByUser}
  rules:
  - subjects:
    - {kind: ServiceAccount, serviceAccount: {namespace: shop, name: runner}}
    - {kind: User, user: {name: jo}}
    - {kind: Group, group: {name: staff}}
    resourceRules: [{verbs: [get], apiGroups: [apps], resources: [deployments], namespaces: [shop], clusterScope: false}]
    nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/healthz]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: sample}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 10
    lendablePercent: 50
    borrowingLimitPercent: 50
    limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}
