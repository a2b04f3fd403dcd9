resources:
  limits:
    memory: 1Gi
