apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  priority: 3000000000
