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
              weight: {x-kubernetes-int-or-string: true}
              line: {x-kubernetes-int-or-string: true}
              extras: {type: object}
              colours: {type: array, uniqueItems: true, items: {type: string}}
