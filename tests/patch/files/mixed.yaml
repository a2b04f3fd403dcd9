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

                anyOf: # integer first
                - type: integer
                - type: string
                # The pattern is the generator's.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$ # long
                x-kubernetes-int-or-string: true

                default: 1Gi
              template:
                type: object
                properties:
                  metadata:
                    type: object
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
            "x-kubernetes-int-or-string": yes
            pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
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
                                pattern: >-
                                    ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                                anyOf:
                                    - type: integer
                                    - type: string
