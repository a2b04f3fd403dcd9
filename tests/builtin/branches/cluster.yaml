base: {apiVersion: v1, kind: Namespace, metadata: {name: x}}
cases:
- {metadata: {labels: {kubernetes.io/metadata.name: 'a b'}}}
- {spec: {finalizers: [mine]}}
- {metadata: {finalizers: [mine]}}
- {metadata: {ownerReferences: [{apiVersion: v1, kind: Event, name: a, uid: a}]}}
- {metadata: {ownerReferences: [{apiVersion: v1, kind: Node, name: a, uid: a}, {apiVersion: v1, kind: Node, name: a, uid: a}]}}
---
base: {apiVersion: v1, kind: Secret, metadata: {name: x}, type: kubernetes.io/tls, stringData: {tls.crt: '', tls.key: ''}}
cases:
- {}
- {stringData: {tls.crt: a, tls.key: b}}
- {stringData: {tls.crt: null}, data: {tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJiRENDQVJPZ0F3SUJBZ0lVSkt2b1FLczZ6S1JxQkU5Zk9paFBCSk1jeU1Zd0NnWUlLb1pJemowRUF3SXcKRERFS01BZ0dBMVVFQXd3QllUQWVGdzB5TmpFeU1qa3dNekExTlRkYUZ3MHpOakV5TWpZd016QTFOVGRhTUF3eApDakFJQmdOVkJBTU1BV0V3V1RBVEJnY3Foa2pPUFFJQkJnZ3Foa2pPUFFNQkJ3TkNBQVFZV0swUmRTTDlCREQ3Ck9GZjg2QUQxQy9xZG1HUDE2Rml2clBOS3pVanNWUVBreENTK21QakJVNnJhVE9wbXlna0FoUFdMcHFDTHZsa2IKQVlaaUdOMVdvMU13VVRBZEJnTlZIUTRFRmdRVTI1OFVtWkV4Y25obTBEZ3VkV1hWeUhFR0JYUXdId1lEVlIwagpCQmd3Rm9BVTI1OFVtWkV4Y25obTBEZ3VkV1hWeUhFR0JYUXdEd1lEVlIwVEFRSC9CQVV3QXdFQi96QUtCZ2dxCmhrak9QUVFEQWdOSEFEQkVBaUFTSDZDUEhSSVp2bXd0RGErK3MyMTM4SWxsNlZNSG1ZTlVuVDd2cTJKT253SWcKYXd4QlhPV1JhNEY3M0dnUlM3Z2dyTjVFS2tRdkFCOXU1T2M2cy9udThpWT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}}
---
base: {apiVersion: v1, kind: ServiceAccount, metadata: {name: x}}
cases:
- {metadata: {annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}}
---
base: {apiVersion: v1, kind: ResourceQuota, metadata: {name: x}}
cases:
- {spec: {hard: {requests.cpu: 2, limits.cpu: 1}}}
- {spec: {hard: {memory: 2Gi, limits.memory: 1Gi}}}
- {spec: {hard: {pods: 1.5}}}
- {spec: {scopes: [BestEffort, NotBestEffort]}}
- {spec: {scopes: [BestEffort], hard: {cpu: 1}}}
- {spec: {scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: In, values: [a]}]}}}
---
base: {apiVersion: v1, kind: LimitRange, metadata: {name: x}}
cases:
- {spec: {limits: [{type: Pod, default: {cpu: 1}}]}}
- {spec: {limits: [{type: PersistentVolumeClaim}]}}
- {spec: {limits: [{type: Container, maxLimitRequestRatio: {cpu: 0.5}}]}}
- {spec: {limits: [{type: Container, min: {cpu: 1}, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 3}}]}}
- {spec: {limits: [{type: Container, default: {example.com/a: 2}, defaultRequest: {example.com/a: 1}}]}}
---
base: {apiVersion: v1, kind: Node, metadata: {name: x}}
cases:
- {metadata: {annotations: {scheduler.alpha.kubernetes.io/taints: "all"}}}
- {metadata: {annotations: {scheduler.alpha.kubernetes.io/preferAvoidPods: "all"}}}
- {metadata: {annotations: {scheduler.alpha.kubernetes.io/preferAvoidPods: "{}"}}}
- {spec: {externalID: a}}
- {spec: {podCIDRs: [10.0.0.0/24, 10.1.0.0/24]}}
- {spec: {podCIDR: 10.0.0.1/24}}
- {status: {capacity: {cpu: -1}}}
---
base: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: x}, value: 1}
cases:
- {metadata: {name: system-mine}}
- {metadata: {name: systems}}
---
base: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: x}, handler: a}
cases:
- {scheduling: {nodeSelector: {beta.kubernetes.io/os: linux}}}
- {overhead: {podFixed: {hugepages-2Mi: 2Mi}}}
---
base: {apiVersion: events.k8s.io/v1, kind: Event, metadata: {name: x, namespace: default}, eventTime: '2020-01-01T00:00:00.000000Z', type: Normal, action: a, reason: a, reportingController: a, reportingInstance: a}
cases:
- {deprecatedCount: 1}
- {deprecatedSource: {host: a}}
- {deprecatedFirstTimestamp: '2020-01-01T00:00:00Z'}
- {deprecatedLastTimestamp: '2020-01-01T00:00:00Z'}
- {note: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
- {metadata: {namespace: kube-public}}
---
base: {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: x}, spec: {signerName: example.com/a, usages: [any], request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIRk1HNENBUUF3RERFS01BZ0dBMVVFQXd3QllUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQQpCQmhZclJGMUl2MEVNUHM0Vi96b0FQVUwrcDJZWS9Yb1dLK3M4MHJOU094VkErVEVKTDZZK01GVHF0cE02bWJLCkNRQ0U5WXVtb0l1K1dSc0JobUlZM1ZhZ0FEQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQkY3dkRsM3ZURkI4UkMKWGV0cDdYVTNHektRVWdyWjdBTUZUVFEwRkNoUzlnSWdhaW16N0ZHT1dTczZtQW9JVEVtTlNOdldzTjJnY3J4LwoyMUdQZ2xGVlozcz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==}}
cases:
- {spec: {request: YQ==}}
- {spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJiRENDQVJPZ0F3SUJBZ0lVSkt2b1FLczZ6S1JxQkU5Zk9paFBCSk1jeU1Zd0NnWUlLb1pJemowRUF3SXcKRERFS01BZ0dBMVVFQXd3QllUQWVGdzB5TmpFeU1qa3dNekExTlRkYUZ3MHpOakV5TWpZd016QTFOVGRhTUF3eApDakFJQmdOVkJBTU1BV0V3V1RBVEJnY3Foa2pPUFFJQkJnZ3Foa2pPUFFNQkJ3TkNBQVFZV0swUmRTTDlCREQ3Ck9GZjg2QUQxQy9xZG1HUDE2Rml2clBOS3pVanNWUVBreENTK21QakJVNnJhVE9wbXlna0FoUFdMcHFDTHZsa2IKQVlaaUdOMVdvMU13VVRBZEJnTlZIUTRFRmdRVTI1OFVtWkV4Y25obTBEZ3VkV1hWeUhFR0JYUXdId1lEVlIwagpCQmd3Rm9BVTI1OFVtWkV4Y25obTBEZ3VkV1hWeUhFR0JYUXdEd1lEVlIwVEFRSC9CQVV3QXdFQi96QUtCZ2dxCmhrak9QUVFEQWdOSEFEQkVBaUFTSDZDUEhSSVp2bXd0RGErK3MyMTM4SWxsNlZNSG1ZTlVuVDd2cTJKT253SWcKYXd4QlhPV1JhNEY3M0dnUlM3Z2dyTjVFS2tRdkFCOXU1T2M2cy9udThpWT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=}}
- {spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KWVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K}}
- {spec: {signerName: kubernetes.io/legacy-unknown}}
- {spec: {signerName: example/a}}
---
base: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: x}}
cases:
- {rules: [{verbs: [get], nonResourceURLs: [/a], resources: [a]}]}
- {aggregationRule: {}}
---
base: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: x}, roleRef: {kind: ClusterRole, name: a}}
cases:
- {subjects: [{kind: ServiceAccount, name: a}]}
- {subjects: [{kind: User, name: a, apiGroup: a}]}
---
base: {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: x}, spec: {priorityLevelConfiguration: {name: a}}}
cases:
- {spec: {matchingPrecedence: 1}}
- {spec: {rules: [{subjects: [{kind: Group, group: {name: a}}], resourceRules: [{verbs: [get], apiGroups: ["*", a], resources: [a], clusterScope: true}]}]}}
- {spec: {rules: [{subjects: [{kind: Group, group: {name: a}}], resourceRules: [{verbs: [get], apiGroups: [a], resources: ["*", a], clusterScope: true}]}]}}
- {spec: {rules: [{subjects: [{kind: Group, group: {name: a}}], resourceRules: [{verbs: [get], apiGroups: [a], resources: [a], namespaces: ["*", a]}]}]}}
- {spec: {rules: [{subjects: [{kind: Group, group: {name: a}}], nonResourceRules: [{verbs: [get], nonResourceURLs: ["*", /a]}]}]}}
- {spec: {rules: [{subjects: [{kind: Group, group: {name: a}}], nonResourceRules: [{verbs: [get], nonResourceURLs: [/a//b]}]}]}}
- {spec: {rules: [{subjects: [{kind: Group, group: {name: a}}], nonResourceRules: [{verbs: [get], nonResourceURLs: ["/a/*/b"]}]}]}}
- {spec: {rules: [{subjects: [{kind: Group, group: {name: a}}], nonResourceRules: [{verbs: [get], nonResourceURLs: ["/a*"]}]}]}}
- {spec: {rules: [{subjects: [{kind: Group, group: {name: a}}], nonResourceRules: [{verbs: [get], nonResourceURLs: ["/a/*", "/*", /]}]}]}}
---
base: {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: x}, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
cases:
- {spec: {type: Exempt, limited: null}}
- {metadata: {annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ""}}}
- {spec: {limited: {limitResponse: {queuing: {queues: 4}}}}}
- {spec: {limited: {limitResponse: {queuing: {queues: 4, handSize: 4}}}}}
- {spec: {limited: {limitResponse: {queuing: {handSize: 65}}}}}
- {spec: {limited: {limitResponse: {queuing: {queues: 1024, handSize: 7}}}}}
- {spec: {limited: {limitResponse: {queuing: {queues: 1024, handSize: 6}}}}}
