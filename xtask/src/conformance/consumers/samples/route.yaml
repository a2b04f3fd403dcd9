apiVersion: route.openshift.io/v1
kind: Route
metadata:
  name: orchard
spec:
  host: orchard.example.com
  to:
    kind: Service
    name: orchard
