# Changes to a CRD. `old` and `new` are merge patches of `base`: of the schema of `spec`, of the `version` and of the `crd`'s
# spec, to which `also` adds a version. `told` is each change as `effect aspect`, and `says` a part of the text report.
base:
  type: object
  properties:
    size: {type: integer}
    mode: {type: string, enum: [a, b, c]}
    namespace: {type: string}
    parts: {type: array, items: {type: object, required: [type], properties: {type: {type: string, enum: [x, w]}}}}
cases:
# What a CRD offers
- {old: {version: {subresources: {status: {}}}}, told: [narrows subresource], says: "subresource `status` removed"}
- {new: {version: {subresources: {status: {}}}}, told: [widens subresource]}
- old: {version: {subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}}
  told: [narrows subresource]
- {old: {crd: {names: {shortNames: [g, gz]}}}, new: {crd: {names: {shortNames: [g]}}}, told: [narrows short-name]}
- {old: {crd: {names: {shortNames: [g, gz]}}}, new: {crd: {names: {shortNames: [gz, g], singular: gizmo}}}, told: []}
- {old: {version: {selectableFields: [{jsonPath: .spec.mode}]}}, told: [narrows selectable-field]}
- {old: {crd: {conversion: {strategy: Webhook}}}, new: {crd: {conversion: {strategy: None}}}, told: [narrows conversion]}
- {new: {crd: {conversion: {strategy: None}}}, told: []}
- {new: {version: {deprecated: true}}, told: [neutral deprecation], says: now deprecated}
- {old: {crd: {names: {categories: [all]}}}, told: [neutral category]}
- {old: {version: {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]}}, told: [neutral printer-column]}

# Versions and storage
- {old: {also: {name: v0, served: false}}, told: [neutral version-removed], says: status.storedVersions}
- {old: {also: {name: v0}}, told: [narrows version-removed], says: status.storedVersions}
- old: {version: {storage: false}, also: {name: v0, served: false, storage: true}}
  told: [narrows version-removed, neutral storage-version]
  says: status.storedVersions
- {new: {version: {storage: false}, also: {name: v2, storage: true}}, told: [widens version-added, neutral storage-version]}
- new: &loses-size
    version: {storage: false}
    also: {name: v2, storage: true, schema: {openAPIV3Schema: {properties: {spec: {properties: {size: null}}}}}}
  told: [widens version-added, narrows storage-version]
  says: loses `spec.size` with no conversion
- new: {<<: *loses-size, crd: {conversion: {strategy: Webhook}}}
  told: [widens version-added, widens conversion, neutral storage-version]

# Defaults
- {old: {spec: {properties: {size: {default: 1}}}}, new: {spec: {properties: {size: {default: 5}}}}, told: [neutral default]}
- {old: {rules: &positive [self.size > 0], spec: {properties: {size: {default: 1}}}}, new: {rules: *positive}, told: [narrows default]}
- old: {rules: *positive, spec: {properties: {size: {default: 1}}}}
  new: {rules: *positive, spec: {properties: {size: {default: 0}}}}
  told: [narrows default]
- old: {rules: *positive, spec: {properties: {size: {default: 1}}}}
  new: {rules: *positive, spec: {properties: {size: {default: 2}}}}
  told: [neutral default]
- old: {rules: &exclusive ["!(has(self.size) && has(self.mode))"]}
  new: {rules: *exclusive, spec: {properties: {size: {default: 1}}}}
  told: [narrows default]
- old: {spec: {required: [size], properties: {size: {default: 1}}}}
  new: {spec: {required: [size]}}
  told: [narrows required, neutral default]

# New rules
- {new: {rules: *exclusive}, told: [narrows cel]}
- new: {rules: &with-auto ["!(has(self.size) && has(self.auto))"], spec: {properties: {auto: {type: boolean}}}}
  told: [neutral cel, widens field-added]
- new: {rules: *with-auto, spec: {properties: {auto: {type: boolean, default: true}}}}
  told: [narrows cel, widens field-added]
- new: {rules: ["!has(self.mode) || self.mode != 'd' || has(self.size)"], spec: {properties: {mode: {enum: [a, b, c, d]}}}}
  told: [neutral cel, widens enum]
- new:
    rules: ["!has(self.parts) || self.parts.filter(p, p.type == 'z').size() <= 1"]
    spec: {properties: {parts: {items: {properties: {type: {enum: [x, w, z]}}}}}}
  told: [neutral cel, widens enum]
- {new: {rules: ["!has(self.parts) || self.parts.filter(p, p.type == 'w').size() <= 1"]}, told: [narrows cel]}
- {new: {rules: [self == oldSelf]}, told: [narrows cel]}

# Rewritten rules
- {old: {rules: ["self.mode in ['a']"]}, new: {rules: ["self.mode in ['a', 'b']"]}, told: [widens cel]}
- {old: {rules: ["self.mode in ['a', 'b']"]}, new: {rules: ["self.mode in ['a']"]}, told: [narrows cel]}
- {old: {rules: ["self.mode in ['a', 'b']"]}, new: {rules: ["self.mode in ['a', 'c']"]}, told: [both cel]}
- {old: {rules: [self.size <= 5]}, new: {rules: [self.size <= 9]}, told: [widens cel]}
- {old: {rules: [self.size <= 5]}, new: {rules: [6 > self.size]}, told: [neutral cel]}
- {old: {rules: [self.size <= 5]}, new: {rules: [self.size < 5]}, told: [narrows cel]}
- {old: {rules: ["self.__namespace__ != 'a'"]}, new: {rules: ['self.namespace != "a"']}, told: [neutral cel]}
- {old: {rules: ["self.parts.all(p, p.type == 'x')"]}, new: {rules: ["self.parts.all(q, q.type == 'x')"]}, told: [neutral cel]}
- old: {rules: [self.size <= 5, "self.mode in ['a']"]}
  new: {rules: ["self.mode in ['a', 'b']", self.size <= 9]}
  told: [widens cel, widens cel]
- {old: {rules: [self.size > 0 && self.size < 9]}, new: {rules: [self.size > 0, self.size < 9]}, told: [neutral cel, neutral cel]}
- old: {rules: ["self.size in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55]"]}
  new: {rules: ["self.size in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 99]"]}
  told: [widens cel]
  says: "54, 55, 99]`"

# One change in many places
- new: {spec: {properties: {mode: {minLength: 2}, namespace: {maxLength: 9}}}, also: {name: v2}}
  old: {also: {name: v2}, spec: {properties: {mode: {minLength: 2}}}}
  told: [narrows bound, narrows bound]
  says: maxLength 9 added, in 2 places

# Aspects, OLM and served versions: each gate of `fails` fails, and each of `passes` passes.
- {new: {crd: {scope: Cluster}}, told: [both scope], fails: [scope, olm], passes: [type]}
- {new: {spec: {properties: {size: null}}}, told: [narrows field-removed], fails: [field-removed, olm]}
- {new: {spec: {properties: {extra: {type: string, default: a}}}}, told: [widens field-added], passes: [olm]}
- {new: {spec: {properties: {mode: {enum: [a, b, c, d]}}}}, told: [widens enum], fails: [enum], passes: ["enum:narrows", olm]}
- {new: {spec: {properties: {mode: {enum: [a, b]}}}}, told: [narrows enum], fails: ["enum:narrows", olm]}
- {new: {spec: {properties: {namespace: {enum: [a]}}}}, told: [narrows enum], fails: [olm]}
- {new: {spec: {properties: {size: {default: 1}}}}, told: [neutral default], fails: [default, olm, "type,default"]}
- {new: {spec: {properties: {parts: {minItems: 0}}}}, told: [], fails: [olm]}
- {new: {spec: {maxProperties: 1}}, told: [narrows bound], fails: ["bound:narrows", olm]}
- old: {spec: {properties: {size: {minimum: 1, maximum: 5}}}}
  new: {spec: {properties: {size: {minimum: 0, maximum: 9}}}}
  told: [widens bound, widens bound]
  passes: ["bound:narrows", olm]
- {new: {spec: {required: [size]}}, told: [narrows required], fails: ["required:narrows", olm]}
- {old: {spec: {required: [size]}}, told: [widens required], passes: ["required:narrows", olm]}
- {new: {spec: {properties: {size: {type: number}}}}, told: [widens type], fails: [type, olm]}
- {new: {spec: {description: New.}}, told: [], fails: [description], passes: [any, olm]}
- {old: {spec: {properties: {namespace: {pattern: ^a}}}}, told: [widens pattern], fails: [pattern, olm]}
- {new: {spec: {properties: {size: {nullable: true}}}}, told: [widens null], fails: ["null", olm]}
- {old: {rules: *positive}, told: [widens cel], fails: [cel, olm]}
- {old: {version: {storage: false}, also: {name: v0, storage: true}}, told: [narrows version-removed, neutral storage-version], fails: [olm]}
- {new: {also: {name: v2}}, told: [widens version-added], passes: [olm, served-versions]}
- new: {also: &stricter {name: v2, schema: {openAPIV3Schema: {properties: {spec: {required: [size]}}}}}}
  told: [widens version-added]
  fails: [served-versions]
  passes: [olm]
- {old: {also: *stricter}, new: {also: *stricter, crd: {names: {categories: [a]}}}, told: [neutral category], passes: [served-versions]}
- {new: {also: *stricter, crd: {conversion: {strategy: Webhook}}}, told: [widens version-added, widens conversion], passes: [served-versions]}

# A guard turns only a failure into a verdict
- old:
    spec: &valued {properties: {parts: {items: {properties: {value: {type: string}}}}}}
    rules: ["self.parts.all(p, p.type == 'x' ? self.parts.exists_one(q, q.type == p.type && q.value == p.value) : true)"]
  new:
    spec: *valued
    rules:
    - "self.parts.all(p, p.type == 'x' && has(p.value) ? self.parts.exists_one(q, q.type == p.type && has(q.value) && q.value == p.value) : true)"
  told: [widens cel]
- old: {spec: *valued, rules: ["self.parts.exists_one(q, q.type == 'x')"]}
  new: {spec: *valued, rules: ["self.parts.exists_one(q, has(q.value) && q.type == 'x')"]}
  told: [both cel]
- old: {rules: ["self.namespace.contains('(a == ')"]}
  new: {rules: ["self.namespace.contains('(has(a) && a == ')"]}
  told: [both cel]

# A format counts where a value can break it
- {new: {spec: {properties: {size: {format: int32}}}}, told: [narrows format]}
- old: {spec: {properties: {size: {minimum: 1, maximum: 65535}}}}
  new: {spec: {properties: {size: {minimum: 1, maximum: 65535, format: int32}}}}
  told: [neutral format]
- old: {spec: {properties: {size: {minimum: 1}}}}
  new: {spec: {properties: {size: {minimum: 1, format: int32}}}}
  told: [narrows format]
- old: {spec: {properties: {size: {enum: [1, 2]}}}}
  new: {spec: {properties: {size: {enum: [1, 2], format: int32}}}}
  told: [neutral format]
- {new: {spec: {properties: {namespace: {format: int32}}}}, told: [neutral format]}
