apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: gizmos.example.com
spec:
  group: example.com
  names: {kind: Gizmo, plural: gizmos}
  version: v1
  validation:
    openAPIV3Schema:
      type: object
      properties:
        template:
          type: object
          properties:
            # Nothing is pruned, so the labels are kept already.
            metadata: {type: object}
        size:
          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$
          x-kubernetes-preserve-unknown-fields: true
          minProperties: 1
          maxProperties: 0
          minItems: 1
          maxItems: 0
          not:
            enum:
            - true
            - false
