apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: sample}
spec:
  selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]
  config: [{opaque: {driver: gpu.example.com, parameters: {mode: shared}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: sample}
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu, allocationMode: ExactCount, count: 2, tolerations: [{key: old, operator: Exists}]}
    - {name: nic, firstAvailable: [{name: fast, deviceClassName: nic, allocationMode: All}]}
    constraints: [{requests: [gpu], matchAttribute: example.com/numa}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: sample}
spec:
  metadata: {labels: {app: web}}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: sample}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 1, resourceSliceCount: 1}
  devices:
  - name: gpu-0
    attributes: {model: {string: large}, firmware: {version: 1.2.3}}
    capacity: {memory: {value: 16Gi}}
