apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    resources: {limits: {example.com/gpu: 0.5}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    resources: {requests: {example.com/gpu: 1}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    resources: {limits: {cpu: 1, hugepages-2Mi: 3Mi}}
