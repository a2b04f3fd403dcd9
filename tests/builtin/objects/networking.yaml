apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: sample}
spec:
  ingressClassName: public
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}
  tls: [{hosts: ["*.example.com"], secretName: certificate}]
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}
      - {path: /old, pathType: ImplementationSpecific, backend: {service: {name: old, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: sample}
spec: {rules: [{host: "*.example.com"}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: sample}
spec:
  controller: example.com/ingress
  parameters: {apiGroup: example.com, kind: Settings, name: public, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: sample}
spec:
  podSelector: {matchLabels: {app: db}}
  policyTypes: [Ingress, Egress]
  ingress:
  - from:
    - {podSelector: {matchLabels: {app: web}}, namespaceSelector: {}}
    - ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}
    ports: [{protocol: TCP, port: sql}]
  egress:
  - to: [{ipBlock: {cidr: "2001:db8::/32"}}]
    ports: [{protocol: UDP, port: 5000, endPort: 6000}]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: sample}
spec: {cidrs: [192.0.2.0/24, "2001:db8::/64"]}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.1}
spec: {parentRef: {group: example.com, resource: gateways, namespace: edge, name: public}}
