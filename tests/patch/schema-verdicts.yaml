# Schemas of a custom resource's `spec`, with values that the server accepts and refuses under strict validation.
# Unit tests hold the emitted JSON Schema to these verdicts, and `cargo xtask conformance patch` holds real servers to them.
name: stock-quantity
schema:
  anyOf: [{type: integer}, {type: string}]
  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
  x-kubernetes-int-or-string: true
accepted: [1, "1.5", 2Gi, null]
refused: [1.5, lots, true]
---
name: fenced-quantity
schema:
  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$
  x-kubernetes-preserve-unknown-fields: true
  minProperties: 1
  maxProperties: 0
  minItems: 1
  maxItems: 0
  not: {enum: [true, false]}
  minimum: 0
accepted: [1, 1.5, "1.5", 2Gi, "1e3", null]
refused: [true, false, {}, {a: 1}, [], [1], lots, 1e1.5, -0.5]
---
name: nulls
schema:
  type: object
  required: [needed]
  properties:
    needed: {type: string}
    choice: {type: string, enum: [a, a]}
    nullable: {type: string, nullable: true, enum: [a]}
    list: {type: array, items: {type: string}}
    holes: {type: array, items: {type: string, nullable: true}}
    filled: {type: array, items: {type: string, default: a}}
    untyped: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
    map: {type: object, additionalProperties: {type: string}}
accepted:
- {needed: a, choice: null, list: null, holes: [null], filled: [null], untyped: [null], map: {a: null}}
refused: [{needed: null}, {needed: a, nullable: null}, {needed: a, list: [null]}, {needed: a, other: null}]
---
name: defaults
schema:
  type: object
  required: [mode]
  minProperties: 1
  properties:
    mode: {type: string, default: a}
accepted: [{}, {mode: null}]
refused: [{mode: 1}]
---
name: open-and-closed
schema:
  type: object
  properties:
    bare: {type: object}
    open:
      type: object
      x-kubernetes-preserve-unknown-fields: true
      properties:
        closed: {type: object, properties: {a: {type: string}}}
    list:
      type: array
      x-kubernetes-preserve-unknown-fields: true
      items: {type: object, properties: {a: {type: string}}}
accepted: [{bare: {}}, {open: {other: {a: 1}}}, {list: [{b: 1}]}]
refused: [{bare: {a: 1}}, {open: {closed: {b: 1}}}, {open: []}]
---
name: embedded-resource
schema: {type: object, x-kubernetes-embedded-resource: true, properties: {data: {type: string}}}
accepted: [{apiVersion: v1, kind: Pod}, {apiVersion: v1, kind: Pod, metadata: {name: a}, data: a}]
refused: [{apiVersion: v1}, {apiVersion: v1, kind: ""}, {apiVersion: v1, kind: Pod, metadata: {nmae: a}}]
---
name: one-of
schema:
  type: object
  properties: {a: {type: string}, b: {type: string}, c: {type: string}}
  oneOf: [{required: [a], properties: {a: {minLength: 1}}}, {required: [b]}]
  not: {required: [b, c]}
accepted: [{a: x, c: x}, {a: x, b: null}, {b: x, c: null}, null]
refused: [{}, {a: x, b: x}, {a: null}, {b: x, c: x}]
---
name: one-of-with-a-default
schema:
  type: object
  properties: {type: {type: string, default: IP}, value: {type: string}}
  oneOf:
  - properties: {type: {enum: [IP]}, value: {anyOf: [{format: ipv4}, {format: ipv6}]}}
  - properties: {type: {not: {enum: [IP]}}}
accepted: [{value: 10.0.0.1}, {type: IP, value: "::1"}, {type: Name, value: host}, {type: null, value: 10.0.0.1}]
refused: [{type: IP, value: host}]
---
name: dropped-pattern-in-a-branch
schema: {type: string, maxLength: 3, not: {pattern: '\p{Greek}'}}
accepted: [abc]
refused: [abcd]
---
name: go-pattern
schema: {type: string, pattern: '\A(?i)(on|off)\-[[:digit:]]\z'}
accepted: [On-1]
refused: [On-a]
---
name: formats
schema:
  type: object
  properties:
    date: {type: string, format: date}
    time: {type: string, format: date-time}
    span: {type: string, format: duration}
    data: {type: string, format: byte}
    id: {type: string, format: uuid}
    v4: {type: string, format: ipv4}
    v6: {type: string, format: ipv6}
    net: {type: string, format: cidr}
accepted:
- {date: 2024-03-09, time: "2024-03-09T12:30:00.5+01:00", span: 90s, data: dGVhbA==, v4: 10.0.0.1, v6: "::", net: "::/0"}
- {time: "2024-03-09t12:30:00,5z", span: 5 hours, id: 0123456789ABCDEF0123456789abcdef, v4: "::ffff:10.0.0.1"}
- {span: PT1M, v6: "::ffff:10.0.0.1", net: 10.0.0.0/16}
refused: [{date: today}, {time: 2024-03-09}, {span: long}, {data: "a b"}, {id: "1"}, {v4: "10.0.1"}, {v6: a}, {net: 10.0.0.0}]
