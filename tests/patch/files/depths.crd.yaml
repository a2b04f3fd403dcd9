# Quantities in every sort of place. The conformance suite puts it, its policy and depths.yaml on a real server.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: depths.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Depth, plural: depths}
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
            x-kubernetes-validations:
            - rule: "!has(self.cpu) || quantity(string(self.cpu)).isLessThan(quantity('8'))"
            properties:
              cpu: &quantity
                anyOf: [{type: integer}, {type: string}]
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              limits: &amounts {type: object, additionalProperties: *quantity}
              namespace: *quantity
              a.b/c~d: *quantity
              sizes: {type: array, items: *quantity}
              zones: {type: object, additionalProperties: {type: array, items: *amounts}}
              stages:
                type: array
                items:
                  type: object
                  nullable: true
                  properties:
                    steps:
                      type: array
                      nullable: true
                      items: {type: object, properties: {grid: {type: array, items: {type: array, items: *quantity}}}}
              spare: {type: object, nullable: true, properties: {cpu: *quantity}}
              x-pools: {type: array, nullable: true, items: {type: object, properties: {max-by-name: *amounts}}}
              ratio: {type: number}
              port: {x-kubernetes-int-or-string: true}
  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              cpu: {x-kubernetes-int-or-string: true}
              limits: *amounts
