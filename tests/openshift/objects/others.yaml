apiVersion: image.openshift.io/v1
kind: ImageStream
metadata: {name: till_v2, generateName: till}
spec:
  dockerImageRepository: example.com/shop/till
  lookupPolicy: {local: true}
  tags:
  - name: stable
    annotations: {shown as: Stable}
    from: {kind: DockerImage, name: "example.com/shop/till@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
    importPolicy: {scheduled: true, insecure: true, importMode: PreserveOriginal}
    referencePolicy: {type: Local}
  - {name: latest, from: {kind: ImageStreamTag, name: stable}, importPolicy: {scheduled: false}}
  - {name: pinned, from: {kind: ImageStreamImage, name: "till@sha256:00", namespace: images}}
---
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: shop, annotations: {description: A shop}}
message: The shop is open.
parameters:
- {name: NAME, displayName: Name, description: What it is called, value: shop, required: true}
- {name: KEY, generate: expression, from: "[a-z]{12}"}
objects: []
