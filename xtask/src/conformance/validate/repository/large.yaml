resources:
  limits:
    memory: 2GB # error
