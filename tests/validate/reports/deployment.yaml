apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: shop
  labels:
    app: cart
spec:
  replicas: 2
  selector:
    matchLabels:
      app: cart
  template:
    metadata:
      labels:
        app: cart
    spec:
      containers:
      - name: cart
        image: example.com/cart:1
        ports:
        - name: web
          containerPort: 8080
        env:
        - name: MODE
          value: fast
        readinessProbe:
          httpGet:
            path: /ready
            port: web
        resources:
          requests:
            cpu: 250m
            memory: 256Mi
          limits:
            memory: 512Mi
