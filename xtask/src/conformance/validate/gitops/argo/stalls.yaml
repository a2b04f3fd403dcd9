apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: stalls, namespace: argocd}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - merge:
        mergeKeys: [season]
        generators:
          - matrix:
              generators:
                - git:
                    repoURL: https://example.com/orchard/gitops
                    directories: [{path: env/*}]
                - list:
                    elements: [{season: "Late_{{ .path.basename }}", type: NodePort}]
          - list:
              elements:
                - season: Late_north
                  type: Outdoor # error
  template:
    metadata: {name: "{{ .season | normalize }}"}
    spec:
      destination: {name: in-cluster, namespace: market}
      sources:
        - repoURL: https://example.com/orchard/gitops
          path: charts/stall
          helm:
            valueFiles: ["$values/{{ .path.path }}/values.yaml"]
            parameters: [{name: type, value: "{{ .type }}"}]
        - {repoURL: "ssh://git@example.com/orchard/gitops.git", ref: values}
