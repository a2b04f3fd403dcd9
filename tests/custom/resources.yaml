# What kube-apiserver 1.34 accepts and refuses. `cargo xtask conformance custom` asks it again.
# With `spec`, that is the schema of `spec`, and the values are its values. With `version`, those are fields of the
# CRD's version, and the values are fields of the object.

# Unknown fields
- spec: {type: object, properties: {a: {type: object}, b: {type: array, items: {type: object, properties: {c: {type: integer}}}}}}
  accepted: [{a: {}}, {b: [{c: 1}]}, {a: null, b: null}, null]
  refused: [{z: null}, {a: {z: 1}}, {b: [{z: 1}]}, {b: [null]}, {A: {}}, [], "", {metadata: {}}]
- spec: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: object, properties: {b: {type: string}}}}}
  accepted: [{z: {deep: [null, {}]}}, {a: {b: x}, z: null}]
  refused: [{a: {z: 1}}, {a: {b: 1}}, [1]]
- spec: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object, properties: {a: {type: object}}}}
  accepted: [[{z: 1}]]
  refused: [[{a: {z: 1}}]]
- spec: {x-kubernetes-preserve-unknown-fields: true}
  accepted: [1, x, [null, {a: 1}], {a: {b: null}}, null]
- spec: {type: object, additionalProperties: true}
  accepted: [{a: 1, b: [1], c: {}, d: null}]
  refused: [{a: {b: 1}}, {a: [{b: 1}]}]
- spec: {type: object, additionalProperties: false}
  accepted: [{}]
  refused: [{a: 1}, {a: null}]

# Nulls and defaults
- spec: {type: object, required: [a, b], properties: {a: {type: string, default: x}, b: {type: string, nullable: true}}}
  accepted: [{b: null}, {a: null, b: x}]
  refused: [{}, {a: x}]
- spec: {type: object, required: [a], properties: {a: {type: string}}}
  refused: [{a: null}]
- spec: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: integer}}
  accepted: [{a: 1, b: 2, c: null}]
  refused: [{a: null}, {a: 1, b: 2, c: 3}, {a: x}]
- spec: {type: array, items: {type: integer, default: 1}, x-kubernetes-list-type: set}
  accepted: [[null, 2]]
  refused: [[null, 1]]
- spec: {type: string, nullable: true, enum: [a, null]}
  accepted: [a]
  refused: [null, b, ""]
- spec: {type: string, nullable: true, minLength: 2, not: {}, x-kubernetes-validations: [{rule: "false"}]}
  accepted: [null]
  refused: [ab]
- spec:
    type: object
    properties:
      a: {type: object, default: {}, properties: {b: {type: integer, default: 2}}}
      c: {type: integer, nullable: true, default: 3}
    x-kubernetes-validations: [{rule: "self.a.b == 2 && has(self.c)"}]
  accepted: [{}, {a: null}, {a: {b: null}}]
  refused: [{a: {b: 1}}, {c: null}]

# Numbers
- spec: {type: integer, format: int32}
  accepted: [2147483648, -9223372036854775808, 1000000000.5]
  refused: [1.5, -1000000000.5, 1.0e19, "1", true]
- spec: {type: integer, minimum: 1, maximum: 10, exclusiveMaximum: true, multipleOf: 3}
  accepted: [3, 9]
  refused: [0, 4, 12]
- spec: {type: number, minimum: 0.5, maximum: 2.5, exclusiveMaximum: true}
  accepted: [0, 0.5, 2.25]
  refused: [0.25, 2, 2.5]
- spec: {type: number, multipleOf: 0.1}
  accepted: [0.3, 1.5]
  refused: [0.35, 1]
- spec: {type: number, enum: [1, 2.5]}
  accepted: [1, 1.5, 2.5]
  refused: [2, 3.5]
- spec: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[0-9]+%$", minimum: 0}
  accepted: [5, 5%]
  refused: [1.5, -1, "5", true, [], {}]

# Strings
- spec: {type: string, minLength: 2, maxLength: 3}
  accepted: [éé, €€€]
  refused: [é, abcd, 12]
- spec: {type: string, pattern: '^\w+\d$|\Qa.\E|x{,2}'}
  accepted: [ab1, "za.z", "x{,2}"]
  refused: ["ab1\n", é1, a٣, ab, xx]
- spec: {type: string, format: byte}
  accepted: [dGVhbA==, ab+/, abc=]
  refused: ["", dGVhbA, ab-_, "dGVh\nbA==", a===]
- spec: {type: string, format: date}
  accepted: ["2024-02-29", "0000-01-01", []]
  refused: ["2023-02-29", "2024-3-9", "2024-03-09T00:00:00Z", "", 1, {}]
- spec: {type: string, format: date-time}
  accepted: ["2024-03-09T12:30:00Z", "2024-03-09t12:30:00.5z", "2024-03-09T12:30:00,5+99:99", "2024-03-09T12:30:00Ztail"]
  refused: ["2024-03-09T12:30:00", "2024-03-09 12:30:00Z", "2024-03-09T24:00:00Z", "2024-03-09T23:59:60Z", "2024-03-09T1:30:00Z", "2024-03-09T12:30:00.Z", ""]
- spec: {type: string, format: duration}
  accepted: [90s, 3w, 5 hours, PT1M, "0", -1.5h, 1 Day and more, 2µs]
  refused: ["", "5", 1y, soon, 99999999999999999999s]
- spec: {type: string, format: uri}
  accepted: ["https://example.com/a?b#c", /a, "urn:a:b", "http://[::1]:80"]
  refused: ["", example.com, "http://a b", "http://a:port", "/%zz"]
- spec: {type: string, format: email}
  accepted: [a@b, a.b+c@example.com, "Ann Lee <a@b.c>", "<a@b>", '"a b"@c', "a@b (Ann)", é@é, "team: a@b;"]
  refused: ["", a, a@, "@b", a..b@c, a@b., a b@c, "a@b, c@d", "Ann <a@b", a@b@c]
- spec: {type: string, format: hostname}
  accepted: [localhost, a-b, Example.COM, 1a.b-c.io, é.рф, a+b]
  refused: ["", my-host, example.com., a.b, a_b.com, -a.com, a-.com, 10.0.0.1, "*.example.com"]
- spec: {type: string, format: ipv4}
  accepted: [10.0.0.1, 010.0.0.0001, "::ffff:1.2.3.4"]
  refused: ["", "10.0.1", 256.0.0.1, "::1", 10.0.0.1/8]
- spec: {type: string, format: ipv6}
  accepted: ["::", "2001:DB8::1", "::ffff:1.2.3.4"]
  refused: [10.0.0.1, "fe80::1%eth0", "1::2::3", "::ffff:01.2.3.4"]
- spec: {type: string, format: cidr}
  accepted: [10.0.0.1/8, 010.0.0.0/08, "::/0", "::ffff:1.2.3.4/128"]
  refused: [10.0.0.0, 10.0.0.0/33, 10.0.0.0/+8, "::/129"]
- spec: {type: string, format: mac}
  accepted: ["00:1A:2b:3c:4d:5e", 00-1a-2b-3c-4d-5e-6f-70, 001a.2b3c.4d5e]
  refused: [001a2b3c4d5e, "00:1a:2b:3c:4d", "00:1a-2b:3c:4d:5e"]
- spec: {type: string, format: uuid}
  accepted: [123e4567-e89b-12d3-a456-426614174000, 123E4567E89B12D3A456426614174000]
  refused: [123e4567-e89b-12d3-a456, "{123e4567-e89b-12d3-a456-426614174000}"]
- spec: {type: object, properties: {a: {type: string, format: uuid3}, b: {type: string, format: uuid4}, c: {type: string, format: uuid5}}}
  accepted: [{a: 123e4567-e89b-32d3-0456-426614174000, b: 123e4567-e89b-42d3-A456-426614174000, c: 123e4567-e89b-52d3-8456-426614174000}]
  refused: [{a: 123e4567-e89b-42d3-a456-426614174000}, {b: 123e4567-e89b-42d3-0456-426614174000}, {c: 123e4567-e89b-42d3-a456-426614174000}]
- spec:
    type: object
    properties:
      isbn: {type: string, format: isbn}
      isbn10: {type: string, format: isbn10}
      isbn13: {type: string, format: isbn13}
      card: {type: string, format: credit-card}
      ssn: {type: string, format: ssn}
      hex: {type: string, format: hexcolor}
      rgb: {type: string, format: rgbcolor}
      id: {type: string, format: bsonobjectid}
      other: {type: string, format: no-such-format}
      short: {type: string, format: k8s-short-name}
  accepted:
  - {isbn: 0-8044-2957-X, isbn10: "0321751043", isbn13: 978-0321751041, card: 4111 1111 1111 1111, ssn: 123-45-6789}
  - {hex: "#aBc", rgb: "rgb( 0,128 , 255)", id: 507f1f77bcf86cd799439011, other: x, short: Not_Checked}
  refused:
  - {isbn: 0-8044-2957-1}
  - {isbn10: 978-0321751041}
  - {isbn13: 978-0321751042}
  - {card: 4111 1111 1111 1112}
  - {ssn: "123456789"}
  - {hex: "#abcd"}
  - {rgb: "rgb(0,0,256)"}
  - {rgb: "rgb(0,0,01)"}
  - {id: 507f}

# Branches
- spec:
    type: object
    properties: {a: {type: integer}, b: {type: integer}, c: {type: string}}
    oneOf: [{required: [a]}, {required: [b], properties: {b: {minimum: 1}}}]
    not: {required: [c], properties: {c: {enum: [x]}}}
    allOf: [{properties: {a: {maximum: 5}}}]
  accepted: [{a: 1}, {b: 1, c: z}, {a: 1, b: 0}, {a: 1, b: null}]
  refused: [{}, {a: 1, b: 1}, {b: 0}, {a: 1, c: x}, {a: 6}]
- spec: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
  accepted: [10.0.0.1, "::1"]
  refused: [host]
- spec: {type: object, x-kubernetes-preserve-unknown-fields: true, enum: [{a: [1], b: x}]}
  accepted: [{b: x, a: [1]}]
  refused: [{a: [1]}]

# Sets and list maps
- spec: {type: array, minItems: 1, maxItems: 2, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: integer}}}
  accepted: [[{a: 1}, {a: 2}]]
  refused: [[{a: 1, b: 2}, {b: 2, a: 1}], [], [{}, {a: 1}, {a: 2}]]
- spec:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [port, protocol]
    items: {type: object, required: [port], properties: {port: {x-kubernetes-int-or-string: true}, protocol: {type: string, default: TCP}, name: {type: string}}}
  accepted: [[{port: 80}, {port: 80, protocol: UDP}, {port: "80"}]]
  refused: [[{port: 80, name: a}, {port: 80, protocol: TCP}], [{}, {}], [null]]

# Embedded resources
- spec: {type: object, x-kubernetes-embedded-resource: true, properties: {data: {type: string}}}
  accepted:
  - {apiVersion: v1, kind: Pod}
  - {apiVersion: a/b, kind: my-Kind, metadata: {name: "Any:Name", namespace: a, labels: {a: b}, creationTimestamp: null}}
  - {apiVersion: v1, kind: Pod, metadata: null}
  refused:
  - {kind: Pod}
  - {apiVersion: v1}
  - {apiVersion: "", kind: Pod}
  - {apiVersion: v1, kind: null}
  - {apiVersion: a/b/c, kind: Pod}
  - {apiVersion: v1, kind: My Pod}
  - {apiVersion: v1, kind: Pod, z: 1}
  - {apiVersion: v1, kind: Pod, metadata: {z: 1}}
  - {apiVersion: v1, kind: Pod, metadata: {name: a/b}}
  - {apiVersion: v1, kind: Pod, metadata: {namespace: A}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {a: "b c"}}}
- spec:
    type: object
    x-kubernetes-embedded-resource: true
    properties: {kind: {type: string, default: Pod}, metadata: {type: object, properties: {name: {type: string, maxLength: 3}}}}
  accepted: [{apiVersion: v1, metadata: {name: abc, labels: {a: b}}}]
  refused: [{apiVersion: v1, metadata: {name: abcd}}]

# Rules
- spec: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf + 1}, {rule: 10 / self > 1}]}
  accepted: [1]
  refused: [10, 0]
- spec: {type: integer, x-kubernetes-validations: [{rule: oldSelf.hasValue() || self == 1, optionalOldSelf: true}]}
  since: 30
  accepted: [1]
  refused: [2]
- spec: {type: object, maxProperties: 5, additionalProperties: {type: array, maxItems: 5, items: {type: number, nullable: true, x-kubernetes-validations: [{rule: self / 2.0 != 0.5}]}}}
  accepted: [{a: [2, null]}]
  refused: [{a: [], b: [2, 1]}]

# The object around them
- version: {schema: {openAPIV3Schema: {type: object}}}
  accepted:
  - {metadata: {name: a.b-1, namespace: a, labels: {a: null}, annotations: {a: "b c"}, finalizers: [a], generation: -1}}
  - {metadata: {generateName: a-}}
  - {metadata: {name: a, namespace: ""}}
  refused:
  - {metadata: {}}
  - {metadata: null}
  - {metadata: {name: ""}}
  - {metadata: {name: A}}
  - {metadata: {name: a, namespace: a.b}}
  - {metadata: {generateName: a.}}
  - {metadata: {name: a, label: {}}}
  - {metadata: {name: a, labels: {a: 1}}}
  - {metadata: {name: a, labels: {"a b": c}}}
  - {spec: {}}
- scope: Cluster
  version:
    schema:
      openAPIV3Schema:
        type: object
        properties: {metadata: {type: object, properties: {name: {type: string, maxLength: 7}}}}
        x-kubernetes-validations: [{rule: "self.metadata.name.startsWith('a') && self.kind != ''"}]
  accepted: [{metadata: {name: a, namespace: Not_Used}}, {metadata: {generateName: a-}}]
  refused: [{metadata: {name: b}}, {metadata: {name: abcdefgh}}, {metadata: {generateName: ab-}}]
- version:
    subresources: {status: {}, scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {count: {type: integer}}}
          status: {type: object, required: [count], default: {count: 0}, properties: {count: {type: integer}}}
        x-kubernetes-validations: [{rule: "!has(self.status)"}]
  accepted: [{status: {}}, {status: {count: x}}, {status: 1}, {spec: {count: 0}}]
  refused: [{status: {z: 1}}, {status: {count: {z: 1}}}, {spec: {count: -1}}, {spec: {count: 2147483648}}]
- version: {schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, required: [a], properties: {a: {type: string}}}}}}}
  accepted: [{}]
  refused: [{status: {}}]
