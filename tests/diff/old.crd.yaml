apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gizmos.example.com
spec:
  group: example.com
  names: {kind: Gizmo, plural: gizmos}
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: false
    schema: {openAPIV3Schema: {type: object}}
  - name: v1beta1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object}}
  - name: v1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              colour: {type: string, enum: [red, green], description: The colour of the case.}
              legacy: {type: boolean}
              name: {type: string, pattern: '^[a-z]+$'}
              note: {type: string}
              owner: {type: string}
              replicas: {type: integer, maximum: 10, default: 1}
              since: {type: string}
              spares: {type: integer}
              ports:
                type: array
                items:
                  type: object
                  required: [port]
                  properties:
                    port: {type: integer}
