base: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: A, plural: as}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
cases:
- {spec: {versions: {schema: {openAPIV3Schema: {properties: {a: {type: string, format: colour}}}}}}}
- {spec: {versions: {schema: {openAPIV3Schema: {properties: {a: {type: string, format: date-time}, b: {type: integer, format: int32}, c: {type: number, format: double}}}}}}}
- {metadata: {name: as.a.k8s.io}, spec: {group: a.k8s.io}}
- {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://a", caBundle: Cg==}}}}}
- {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v2], clientConfig: {url: "https://a"}}}}}
---
base: {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.a.io}, spec: {group: a.io, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}
cases:
- {spec: {insecureSkipTLSVerify: true}}
- {spec: {service: {name: a, namespace: a}, insecureSkipTLSVerify: true, caBundle: YQ==}}
