apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gizmos.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gizmo, plural: gizmos}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$', x-kubernetes-preserve-unknown-fields: true, minProperties: 1, maxProperties: 0, minItems: 1, maxItems: 0, not: {enum: [true, false]}} # stays
              template: {type: object, properties: {metadata: {type: object, properties: {annotations: {additionalProperties: {type: string}, type: object}, finalizers: {items: {type: string}, type: array}, labels: {additionalProperties: {type: string}, type: object}, name: {type: string}, namespace: {type: string}}}}}
              children: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
