apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: sample}
spec: {egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24, except: [198.51.100.0/25]}}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {clusterIP: 10.0.5.5, clusterIPs: [10.0.5.6], ports: [{port: 80}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: sample}
addressType: IPv6
endpoints: [{addresses: [192.0.2.1]}]
