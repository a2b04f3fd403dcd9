apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widget.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          untyped: {description: Anything.}
          name: {type: string, pattern: "^(?!kube-)"}
          ports:
            type: array
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [port]
            items: {type: object, properties: {port: {type: integer}}}
  - name: v2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: {type: integer, minimum: 1, default: 0}
          max-size: {type: integer}
        x-kubernetes-validations:
        - rule: self.sise > 0
        - rule: self.size > 0 &&
        - rule: self.size == '1'
        - rule: self.size <= self.max__dash__size
          messageExpression: self.size
