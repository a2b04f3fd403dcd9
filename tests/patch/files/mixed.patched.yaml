# Other objects stay as they are, naïve comments included.
apiVersion: v1
kind: ConfigMap
metadata: {name: notes}
data:
  pattern:   '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$'
--- # The CRD, in two versions.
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
              size:
                description: |
                  How large.

                # integer first
                # The pattern is the generator's.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$ # long
                x-kubernetes-preserve-unknown-fields: true
                minProperties: 1
                maxProperties: 0
                minItems: 1
                maxItems: 0
                not:
                  enum:
                  - true
                  - false

                default: 1Gi
              template:
                type: object
                properties:
                  metadata:
                    type: object
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      finalizers:
                        items:
                          type: string
                        type: array
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                      name:
                        type: string
                      namespace:
                        type: string
                    description: >
                      Labels go here.
  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size:
            x-kubernetes-preserve-unknown-fields: true
            minProperties: 1
            maxProperties: 0
            minItems: 1
            maxItems: 0
            not:
              enum:
              - true
              - false
            pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?[0-9]+))?$"
            anyOf: null
...
---
apiVersion: v1
kind: List
items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: a}}
    - apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: gadgets.example.com}
      spec:
          group: example.com
          scope: Cluster
          names: {kind: Gadget, plural: gadgets}
          versions:
              - name: v1
                served: true
                storage: true
                schema:
                    openAPIV3Schema:
                        type: object
                        properties:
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
