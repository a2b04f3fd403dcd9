apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kites.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Kite, plural: kites}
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
              tails: {type: integer, maximum: 9}
              weight: {pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$', x-kubernetes-preserve-unknown-fields: true, minProperties: 1, maxProperties: 0, minItems: 1, maxItems: 0, not: {enum: [true, false]}}
              line: {x-kubernetes-int-or-string: true}
              extras: {type: object, x-kubernetes-preserve-unknown-fields: true}
              colours: {type: array, x-kubernetes-list-type: set, items: {type: string}}
