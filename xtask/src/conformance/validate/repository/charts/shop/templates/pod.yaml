apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
spec:
  restartPolicy: Sometimes # error
  containers:
    - name: shop
      image: shop
      resources: {{- toYaml .Values.resources | nindent 8 }}
---
{{- if .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}
apiVersion: policy/v1
{{- else }}
apiVersion: policy/v1beta1
{{- end }}
kind: PodDisruptionBudget
metadata:
  name: for-{{ .Capabilities.KubeVersion.Minor }}
spec:
  minAvailable: {{ if eq .Capabilities.KubeVersion.Minor "31" }}1{{ else }}-1{{ end }}
