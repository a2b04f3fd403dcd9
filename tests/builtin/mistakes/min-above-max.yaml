apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: sample}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 5, maxReplicas: 3}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sample}
spec: {limits: [{type: Container, default: {memory: 1Gi}, max: {memory: 512Mi}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    lifecycle: {preStop: {sleep: {seconds: 45}}}
