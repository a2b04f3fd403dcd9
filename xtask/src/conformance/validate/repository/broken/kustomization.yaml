resources:
  - gone.yaml # error
