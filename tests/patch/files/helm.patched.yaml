{{- if .Values.crds.enabled }}
{{- /* A comment with }} in it. */}}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gizmos.example.com
  annotations:
    {{- if .Values.crds.keep }}
    helm.sh/resource-policy: keep
    {{- end }}
    chart: {{ printf "%s}}" .Chart.Name }}-{{ .Chart.Version }}
  labels: {{- include "labels" . | nindent 4 }}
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
              {{- if .Values.beta }}
              mode:
                type: string
                default: {{ .Values.mode | quote }}
              {{- end }}
{{- end }}
