type: ClusterIP
