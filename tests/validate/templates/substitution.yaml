# The corners of `oc process`. substitution.json is what it prints.
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: corners}
labels: {app: "${APP}", "${APP}-tier": back, size: "${{COUNT}}"}
parameters:
- {name: APP, value: orchard}
- {name: COUNT, value: "3"}
- {name: NESTED, value: "${APP}x"}
- {name: MAP, value: '{"shade": "teal"}'}
- {name: KEPT, value: chosen, generate: expression, from: "[a-z]{8}"}
objects:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: "${APP}", namespace: Hard_Coded, labels: {app: overridden}}
  data:
    ${APP}.txt: ${COUNT}
    once: ${NESTED}
    nested-first: ${NESTED} ${APP}
    nested-last: ${APP} ${NESTED}
    not-json: ${{APP}}
    undeclared: ${OTHER} $APP $${APP} ${{OTHER}}
    kept: ${KEPT}
- apiVersion: v1
  kind: DeploymentConfig
  metadata: {name: "${APP}", namespace: "${APP}"}
  spec:
    replicas: ${{COUNT}}
    selector: ${{MAP}}
    template:
      metadata: {labels: "${{MAP}}"}
      spec:
        containers: [{name: "${APP}", image: "${APP}"}]
