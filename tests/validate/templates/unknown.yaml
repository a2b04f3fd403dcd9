# Valid, whatever its parameters turn out to be.
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: unknown}
labels: {release: "${NAME}"}
parameters:
- {name: NAME, generate: expression, from: "[a-z]{8}"}
- {name: COUNT, required: true}
- {name: SIZE}
- {name: POLICY}
- {name: PROBE}
- {name: KEY}
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: "${NAME}", annotations: {"${KEY}": x}}
  spec:
    replicas: ${{COUNT}}
    selector: {matchLabels: {app: "${NAME}"}}
    template:
      metadata: {labels: {app: "${NAME}"}}
      spec:
        volumes: [{name: "${NAME}-data", emptyDir: {}}]
        containers:
        - name: ${NAME}
          image: example.com/${NAME}
          imagePullPolicy: ${POLICY}
          readinessProbe: ${{PROBE}}
          resources: {limits: {memory: "${SIZE}"}}
          volumeMounts: [{name: "${NAME}-data", mountPath: /data}]
- apiVersion: v1
  kind: Secret
  metadata: {name: "${NAME}"}
  data: {key: "${KEY}"}
