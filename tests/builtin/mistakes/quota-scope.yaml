apiVersion: v1
kind: ResourceQuota
metadata: {name: sample}
spec: {hard: {secrets: 5}, scopes: [Terminating]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: sample}
spec: {hard: {pods: 5}, scopes: [BestEffort, NotBestEffort]}
