apiVersion: v1
kind: ServiceAccount # warning
metadata: {name: picker}
