# The schema on which every line of expressions.txt and costs.txt stands. Its default is the value of `self` and of `oldSelf`.
type: object
properties:
  text: {type: string, maxLength: 20}
  wide: {type: string, maxLength: 20}
  bad: {type: string, maxLength: 20}
  count: {type: integer}
  ratio: {type: number}
  flag: {type: boolean}
  absent: {type: string, maxLength: 20}
  nothing: {type: string, maxLength: 20, nullable: true}
  port: {x-kubernetes-int-or-string: true, maxLength: 20}
  percent: {x-kubernetes-int-or-string: true, maxLength: 20}
  bytes: {type: string, format: byte, maxLength: 20}
  slashed: {type: string, format: byte, maxLength: 20}
  span: {type: string, format: duration}
  day: {type: string, format: date}
  time: {type: string, format: date-time}
  lowerTime: {type: string, format: date-time}
  namespace: {type: string, maxLength: 20}
  a-b.c/d__e: {type: integer}
  raw: {x-kubernetes-preserve-unknown-fields: true}
  rawMap: {type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true}}
  open: {type: object, x-kubernetes-preserve-unknown-fields: true}
  numbers: {type: array, maxItems: 5, items: {type: integer}}
  noRatios: {type: array, maxItems: 5, items: {type: number}}
  holes: {type: array, maxItems: 5, items: {type: integer, nullable: true}}
  set: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: string, maxLength: 20}}
  labels: {type: object, maxProperties: 5, additionalProperties: {type: string, maxLength: 20}}
  inner: {type: object, properties: {size: {type: integer}, name: {type: string, maxLength: 20}}}
  twin: {type: object, properties: {size: {type: integer}, name: {type: string, maxLength: 20}}}
  tables:
    type: array
    maxItems: 3
    items:
      type: array
      maxItems: 3
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [key]
      items: {type: object, required: [key], properties: {key: {type: string, maxLength: 5}, value: {type: integer}}}
  embedded: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  kind: {type: string, enum: [a, a-rather-long-name-for-a-kind]}
  deep:
    type: array
    maxItems: 3
    items:
      type: object
      properties:
        name: {type: string, maxLength: 50}
        list: {type: array, maxItems: 7, items: {type: string, maxLength: 9}}
        map: {type: object, maxProperties: 4, additionalProperties: {type: string, maxLength: 30}}
        rows:
          type: array
          maxItems: 2
          items:
            type: object
            properties:
              short: {type: string, maxLength: 5}
              long: {type: string, maxLength: 90}
              cells: {type: array, maxItems: 6, items: {type: string, maxLength: 11}}
default:
  text: hello world
  wide: "héé€x"
  bad: "("
  count: 3
  ratio: 2
  flag: true
  nothing: null
  port: 80
  percent: 50%
  bytes: dGVhbA==
  slashed: ab//
  span: 2 days 3h
  day: "2024-03-09"
  time: "2024-03-09T23:30:15.25-02:00"
  lowerTime: "2024-03-09t12:00:00z"
  namespace: shop
  a-b.c/d__e: 7
  raw: {a: 1}
  rawMap: {a: 1}
  open: {a: 1}
  numbers: [3, 1, 2]
  noRatios: []
  holes: [1, null]
  set: [b, a]
  labels: {app: web, a-b: c}
  inner: {size: 1}
  twin: {size: 1}
  tables:
  - [{key: a, value: 1}, {key: b, value: 2}]
  - [{key: b, value: 2}, {key: a, value: 1}]
  - [{key: b, value: 5}, {key: c, value: 6}]
  embedded: {apiVersion: v1, kind: Pod, metadata: {name: one, labels: {a: b}}}
  kind: a
  deep:
  - {name: a name of some length, list: [a, name], map: {a: a}, rows: [{short: a, long: a longer text, cells: [b, c]}]}
