apiVersion: authentication.k8s.io/v1
kind: TokenReview
metadata: {name: sample}
spec: {token: opaque, audiences: [vault]}
---
apiVersion: authentication.k8s.io/v1
kind: SelfSubjectReview
metadata: {labels: {app: web}}
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
metadata: {}
spec: {user: jo, resourceAttributes: {verb: get, resource: pods}}
---
apiVersion: authorization.k8s.io/v1
kind: LocalSubjectAccessReview
metadata: {namespace: default}
spec: {groups: [staff], resourceAttributes: {namespace: default, verb: get}}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectAccessReview
metadata: {}
spec: {nonResourceAttributes: {path: /healthz, verb: get}}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectRulesReview
metadata: {name: sample}
spec: {namespace: shop}
