apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: flux-system, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./clusters/prod
  patches:
    - target: {kind: Kustomization, name: apps}
      patch: |
        - op: add
          path: /spec/postBuild/substitute/TYPE
          value: Nodeport # error
