apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gizmos.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gizmo, listKind: GizmoList, plural: gizmos, singular: gizmo, shortNames: [gz], categories: [all]}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {name: gizmos, namespace: system, path: /convert, port: 443}}
  versions:
  - name: v1alpha1
    served: false
    storage: false
    schema: {openAPIV3Schema: {type: object}}
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: v1beta1 Gizmos go away in the spring
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
    additionalPrinterColumns:
    - {name: Replicas, type: integer, format: int32, jsonPath: .spec.replicas, priority: 1}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
          spec:
            type: object
            required: [mode]
            x-kubernetes-validations:
            - rule: self.replicas <= self.maxReplicas
              message: too many replicas
              messageExpression: "self.maxReplicas == 0 ? 'no replicas are allowed' : 'more replicas than maxReplicas'"
              fieldPath: .replicas
              reason: FieldValueForbidden
            - rule: self.mode != 'Remote' || has(self.address)
              message: a remote gizmo needs an address
              fieldPath: .address
            - rule: self.mode == oldSelf.mode
            properties:
              mode: {type: string, enum: [Local, Remote], description: Where it runs.}
              replicas: {type: integer, format: int32, minimum: 0, default: 1}
              maxReplicas: {type: integer, default: 5}
              address:
                type: string
                maxLength: 100
                pattern: "^[a-z]"
                x-kubernetes-validations:
                - rule: url(self).getScheme() == 'https'
              since: {type: string, format: date-time, nullable: true}
              source:
                type: object
                x-kubernetes-map-type: atomic
                properties: {git: {type: string}, image: {type: string}}
                oneOf: [{required: [git]}, {required: [image]}]
              tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties: {port: {type: integer}, protocol: {type: string, default: TCP}}
              limits:
                type: object
                additionalProperties:
                  anyOf: [{type: integer}, {type: string}]
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
          status:
            type: object
            properties: {replicas: {type: integer}, selector: {type: string}}
