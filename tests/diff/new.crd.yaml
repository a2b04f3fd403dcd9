apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gizmos.example.com
spec:
  group: example.com
  names: {kind: Gizmo, plural: gizmos}
  scope: Cluster
  versions:
  - name: v1beta1
    served: false
    storage: false
    schema: {openAPIV3Schema: {type: object}}
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [owner]
            x-kubernetes-validations:
            - rule: '!has(self.spares) || self.spares <= self.replicas'
            properties:
              colour: {type: string, enum: [red, green, blue], description: The colour of the lid.}
              name: {type: string, pattern: '^[a-z][a-z0-9]*$'}
              note: {type: string, nullable: true}
              owner: {type: string}
              replicas: {type: integer, maximum: 5, default: 2}
              since: {type: string, format: date-time}
              spares: {type: integer}
              weight: {type: number}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port]
                items:
                  type: object
                  required: [port]
                  properties:
                    port: {type: integer}
  - name: v2
    served: true
    storage: false
    schema: {openAPIV3Schema: {type: object}}
