apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: till, namespace: shop, labels: {app: till}, annotations: {example.com/note: front}, finalizers: [example.com/tidy]}
spec:
  host: till.example.com
  path: /pay
  to: {kind: Service, name: till, weight: 80}
  alternateBackends: [{kind: Service, name: till-next, weight: 20}, {name: till-old}, {name: till-spare}]
  port: {targetPort: http}
  tls: {termination: edge, insecureEdgeTerminationPolicy: Allow, certificate: text, key: text, caCertificate: text}
---
apiVersion: route.openshift.io/v1
kind: Route
metadata: {generateName: stock-}
spec:
  subdomain: stock.inner
  to: {name: stock}
  tls: {termination: reencrypt, insecureEdgeTerminationPolicy: Redirect, destinationCACertificate: text}
  httpHeaders:
    actions:
      request:
      - {name: X-Host, action: {type: Set, set: {value: "%[req.hdr(host),lower]"}}}
      - {name: Accept, action: {type: Delete}}
      response: [{name: X-Frame-Options, action: {type: Set, set: {value: DENY}}}]
---
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: vault}
spec:
  host: any.vault.example.com
  wildcardPolicy: Subdomain
  to: {kind: Service, name: vault}
  port: {targetPort: 8443}
  tls: {termination: Passthrough, insecureEdgeTerminationPolicy: None}
