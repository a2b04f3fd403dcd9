---
# Puts decimals in the Quantity fields of depths.example.com in quotes: 1.5 becomes "1.5".
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: decimals.depths.example.com
spec:
  failurePolicy: Ignore
  reinvocationPolicy: IfNeeded
  matchConstraints:
    matchPolicy: Exact
    resourceRules:
    - operations: [CREATE, UPDATE]
      apiGroups: ["example.com"]
      apiVersions: ["v1", "v2"]
      resources: ["depths", "depths/status"]
  matchConditions:
  - name: holds-a-decimal
    expression: |-
      type(object.?spec.?cpu.orValue(0)) == double ||
      object.?spec.?limits.orValue({}).exists(k1, v1, type(v1) == double) ||
      type(object.?spec[?"namespace"].orValue(dyn(0))) == double ||
      type(object.?spec[?"a.b/c~d"].orValue(dyn(0))) == double ||
      object.?spec.?sizes.orValue([]).exists(i1, v1, type(v1) == double) ||
      object.?spec.?zones.orValue({}).exists(k1, v1, v1.exists(i2, v2, v2.exists(k3, v3, type(v3) == double))) ||
      (object.?spec.?stages.orValue([]) == null ? [] : object.?spec.?stages.orValue([])).exists(i1, v1, (v1.?steps.orValue([]) == null ? [] : v1.?steps.orValue([])).exists(i2, v2, (v2.?grid.orValue([]) == null ? [] : v2.?grid.orValue([])).exists(i3, v3, (v3 == null ? [] : v3).exists(i4, v4, type(v4) == double)))) ||
      type(object.?spec.?spare.?cpu.orValue(0)) == double ||
      (object.?spec[?"x-pools"].orValue(dyn([])) == null ? [] : object.?spec[?"x-pools"].orValue(dyn([]))).exists(i1, v1, (v1[?"max-by-name"].orValue(dyn({})) == null ? {} : v1[?"max-by-name"].orValue(dyn({}))).exists(k2, v2, type(v2) == double))
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        request.kind.version in ["v1"] ?
        {"/spec/cpu": object.?spec.?cpu.orValue(0)}
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
        : []
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        object.?spec.?limits.orValue({}).transformMapEntry(k1, v1,
          {"/spec/limits/" + jsonpatch.escapeKey(k1): v1})
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        request.kind.version in ["v1"] ?
        {"/spec/namespace": object.?spec[?"namespace"].orValue(dyn(0))}
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
        : []
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        request.kind.version in ["v1"] ?
        {"/spec/a.b~1c~0d": object.?spec[?"a.b/c~d"].orValue(dyn(0))}
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
        : []
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        request.kind.version in ["v1"] ?
        object.?spec.?sizes.orValue([]).transformMapEntry(i1, v1,
          {"/spec/sizes/" + string(i1): v1})
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
        : []
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        request.kind.version in ["v1"] ?
        object.?spec.?zones.orValue({}).transformMapEntry(k1, v1,
          v1.transformMapEntry(i2, v2,
            v2.transformMapEntry(k3, v3,
              {"/spec/zones/" + jsonpatch.escapeKey(k1) + "/" + string(i2) + "/" + jsonpatch.escapeKey(k3): v3})))
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
        : []
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        request.kind.version in ["v1"] ?
        (object.?spec.?stages.orValue([]) == null ? [] : object.?spec.?stages.orValue([])).transformMapEntry(i1, v1,
          (v1.?steps.orValue([]) == null ? [] : v1.?steps.orValue([])).transformMapEntry(i2, v2,
            (v2.?grid.orValue([]) == null ? [] : v2.?grid.orValue([])).transformMapEntry(i3, v3,
              (v3 == null ? [] : v3).transformMapEntry(i4, v4,
                {"/spec/stages/" + string(i1) + "/steps/" + string(i2) + "/grid/" + string(i3) + "/" + string(i4): v4}))))
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
        : []
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        request.kind.version in ["v1"] ?
        {"/spec/spare/cpu": object.?spec.?spare.?cpu.orValue(0)}
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
        : []
  - patchType: JSONPatch
    jsonPatch:
      expression: |-
        request.kind.version in ["v1"] ?
        (object.?spec[?"x-pools"].orValue(dyn([])) == null ? [] : object.?spec[?"x-pools"].orValue(dyn([]))).transformMapEntry(i1, v1,
          (v1[?"max-by-name"].orValue(dyn({})) == null ? {} : v1[?"max-by-name"].orValue(dyn({}))).transformMapEntry(k2, v2,
            {"/spec/x-pools/" + string(i1) + "/max-by-name/" + jsonpatch.escapeKey(k2): v2}))
        .transformList(path, v, type(v) == double && v != double(int(v)),
          JSONPatch{op: "replace", path: path, value: string(v)})
        : []
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: decimals.depths.example.com
spec:
  policyName: decimals.depths.example.com
