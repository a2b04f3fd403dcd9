apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: sample, annotations: {kubernetes.io/ingress.class: private}}
spec: {ingressClassName: public, rules: [{host: example.com}]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: sample
  ownerReferences:
  - {apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}
  - {apiVersion: v1, kind: Pod, name: b, uid: b, controller: true}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: sample}
webhooks:
- name: check.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {namespace: hooks, name: check}}
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods/*, pods/exec]}]
