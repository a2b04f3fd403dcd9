apiVersion: v1
kind: Service
metadata: {name: sample, namespace: shop}
spec:
  type: ClusterIP
  selector: {app: web}
  clusterIP: 10.0.5.5
  clusterIPs: [10.0.5.5]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  internalTrafficPolicy: Local
  externalIPs: [192.0.2.1]
  externalTrafficPolicy: Cluster
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  ports:
  - {name: http, port: 80, targetPort: http, protocol: TCP, appProtocol: http}
  - {name: dns, port: 80, targetPort: 5353, protocol: UDP}
status: {loadBalancer: {ingress: [{ip: 192.0.2.9}]}}
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  healthCheckNodePort: 30100
  allocateLoadBalancerNodePorts: true
  loadBalancerClass: example.com/balancer
  loadBalancerIP: 192.0.2.9
  loadBalancerSourceRanges: [192.0.2.0/24]
  ports: [{port: 443, nodePort: 30443}]
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {type: NodePort, sessionAffinity: None, ports: [{name: http, port: 80, nodePort: 30080}]}
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {clusterIP: None, publishNotReadyAddresses: true}
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {type: ExternalName, externalName: db.example.com.}
---
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {trafficDistribution: PreferClose, ports: [{port: 80}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: sample}
subsets:
- addresses: [{ip: 192.0.2.1, hostname: web, nodeName: node-1, targetRef: {kind: Pod, name: web}}]
  ports: [{name: http, port: 80, protocol: TCP, appProtocol: http}, {name: tls, port: 443}]
- notReadyAddresses: [{ip: "2001:db8::1"}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: sample}
addressType: IPv4
endpoints:
- addresses: [192.0.2.1]
  conditions: {ready: true}
  hostname: web
  nodeName: node-1
  zone: east
  hints: {forZones: [{name: east}]}
ports: [{name: http, port: 80, protocol: TCP, appProtocol: http}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: sample}
addressType: FQDN
endpoints: [{addresses: [db.example.com]}]
