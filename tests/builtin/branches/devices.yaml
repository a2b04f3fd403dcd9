base: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: x}}
cases:
- {spec: {selectors: [{cel: {expression: "device.driver == 'a'"}}]}}
- {spec: {selectors: [{cel: {expression: device.driver}}]}}
- {spec: {selectors: [{cel: {expression: device.nope == 1}}]}}
- {spec: {selectors: [{cel: {expression: "device.attributes['a'].b"}}]}}
- {spec: {selectors: [{cel: {expression: "device.capacity['a'].b.compareTo(quantity('1')) > 0"}}]}}
- {spec: {selectors: [{cel: {expression: "cel.bind(a, device.attributes['a'], a.v.isGreaterThan(semver('1.0.0')))"}}]}}
- {spec: {selectors: [{cel: {expression: "device.attributes['a'].v.isGreaterThan(semver('1.0.0'))"}}]}}
- {spec: {config: [{opaque: {driver: a, parameters: a}}]}}
- {spec: {config: [{opaque: {driver: a, parameters: []}}]}}
- {spec: {config: [{opaque: {driver: a, parameters: {}}}]}}
---
base: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: x}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}, {name: b, firstAvailable: [{name: c, deviceClassName: a}]}]}}}
cases:
- {spec: {devices: {constraints: [{requests: [z], matchAttribute: a.io/b}]}}}
- {spec: {devices: {constraints: [{requests: [a, b, b/c], matchAttribute: a.io/b}]}}}
- {spec: {devices: {constraints: [{requests: [a, a], matchAttribute: a.io/b}]}}}
- {spec: {devices: {constraints: [{matchAttribute: b}]}}}
- {spec: {devices: {constraints: [{}]}}}
- {spec: {devices: {config: [{requests: [b/z], opaque: {driver: a, parameters: {}}}]}}}
- {spec: {devices: {requests: {firstAvailable: [{name: c, deviceClassName: a}]}}}}
- {spec: {devices: {requests: {exactly: {allocationMode: All, count: 2}}}}}
- {spec: {devices: {requests: {exactly: null, firstAvailable: [{name: c, deviceClassName: a, selectors: [{cel: {expression: a}}]}]}}}}
---
base: {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: x}, spec: {driver: a, nodeName: a, pool: {name: a, resourceSliceCount: 1}}}
cases:
- {spec: {allNodes: true}}
- {spec: {nodeName: null, allNodes: false}}
- {spec: {nodeName: null, nodeSelector: {nodeSelectorTerms: [{}, {}]}}}
- {spec: {pool: {name: a//b}}}
- {spec: {devices: [{name: a, attributes: {a: {int: 1, bool: true}}}]}}
- {spec: {devices: [{name: a, attributes: {a: {version: "1.0"}}}]}}
- {spec: {devices: [{name: a, attributes: {a0: {int: 1}, a1: {int: 1}, a2: {int: 1}, a3: {int: 1}, a4: {int: 1}, a5: {int: 1}, a6: {int: 1}, a7: {int: 1}, a8: {int: 1}, a9: {int: 1}, a10: {int: 1}, a11: {int: 1}, a12: {int: 1}, a13: {int: 1}, a14: {int: 1}, a15: {int: 1}, a16: {int: 1}, a17: {int: 1}, a18: {int: 1}, a19: {int: 1}, a20: {int: 1}, a21: {int: 1}, a22: {int: 1}, a23: {int: 1}, a24: {int: 1}, a25: {int: 1}, a26: {int: 1}, a27: {int: 1}, a28: {int: 1}, a29: {int: 1}, a30: {int: 1}, a31: {int: 1}}, capacity: {z: {value: 1}}}]}}
---
base: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: x}, spec: {spec: {devices: {requests: [{name: b, firstAvailable: [{name: c, deviceClassName: a}]}]}}}}
cases:
- {spec: {metadata: {labels: {a: b}, name: "", namespace: ""}}}
- {spec: {metadata: {name: a}}}
- {spec: {metadata: {finalizers: [example.com/a]}}}
- {spec: {spec: {devices: {requests: {firstAvailable: [{name: c, deviceClassName: a}, {name: c, deviceClassName: b}]}}}}}
