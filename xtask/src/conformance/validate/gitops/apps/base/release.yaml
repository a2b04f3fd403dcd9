apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: stall}
spec:
  chart:
    spec:
      chart: ./charts/stall
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  valuesFrom: [{kind: ConfigMap, name: stall}]
  values:
    port: ${PORT}
    prot: 81 # warning
  postRenderers:
    - kustomize:
        patches:
          - target: {kind: Service}
            patch: |
              - op: add
                path: /spec/sessionAffinity
                value: Sticky # error
