apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ required "name it" .Values.name }} # error
