apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps/prod
  targetNamespace: orchard
  components: [../../parts/loud]
  dependsOn:
    - name: storage # warning
  postBuild:
    substitute: {PORT: "8080"}
