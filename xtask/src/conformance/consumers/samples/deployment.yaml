apiVersion: apps/v1
kind: Deployment
metadata:
  name: orchard
  creationTimestamp: null
spec:
  replicas: 2
  selector:
    matchLabels:
      app: orchard
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 1
  template:
    metadata:
      labels:
        app: orchard
    spec:
      containers:
      - name: orchard
        image: example.com/orchard:1
        ports:
        - containerPort: 8080
        resources:
          limits:
            cpu: 0.5
            memory: 400Mi
