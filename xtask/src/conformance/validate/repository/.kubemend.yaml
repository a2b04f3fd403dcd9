validate:
  charts:
    - path: charts/shop
    - {path: charts/shop, values: [large.yaml]}
