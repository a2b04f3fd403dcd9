# With the policy of depths.crd.yaml, the first is stored as the second is, and the rest stay refused.
apiVersion: example.com/v1
kind: Depth
metadata: {name: a}
spec:
  cpu: 1.5
  limits: {cpu: 0.25, example.com/gpu~x: 2.5, memory: 1Gi, pods: 3, tiny: 0.00001, large: 1234567.5}
  namespace: -0.5
  a.b/c~d: 0.5
  sizes: [1, 1.5, 2m]
  zones: {a/b: [{}, {cpu: 1.5}], c: []}
  stages: [null, {}, {steps: null}, {steps: [{}, {grid: [[], [1, 2.5]]}]}]
  spare: null
  x-pools: [{max-by-name: {a: 0.5}}]
  ratio: 1.5
---
apiVersion: example.com/v1
kind: Depth
metadata: {name: a}
spec:
  cpu: "1.5"
  limits: {cpu: "0.25", example.com/gpu~x: "2.5", memory: 1Gi, pods: 3, tiny: "1e-05", large: "1.2345675e+06"}
  namespace: "-0.5"
  a.b/c~d: "0.5"
  sizes: [1, "1.5", 2m]
  zones: {a/b: [{}, {cpu: "1.5"}], c: []}
  stages: [null, {}, {steps: null}, {steps: [{}, {grid: [[], [1, "2.5"]]}]}]
  spare: null
  x-pools: [{max-by-name: {a: "0.5"}}]
  ratio: 1.5
---
{apiVersion: example.com/v1, kind: Depth, metadata: {name: breaks-the-rule}, spec: {cpu: 8.5}}
---
{apiVersion: example.com/v1, kind: Depth, metadata: {name: no-quantity}, spec: {cpu: 1.5, port: 1.5}}
---
{apiVersion: example.com/v1, kind: Depth, metadata: {name: no-number}, spec: {limits: {cpu: true}}}
---
{apiVersion: example.com/v2, kind: Depth, metadata: {name: no-quantity-in-this-version}, spec: {cpu: 1.5, limits: {cpu: 1.5}}}
