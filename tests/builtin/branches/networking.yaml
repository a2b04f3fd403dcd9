base: {apiVersion: v1, kind: Service, metadata: {name: x}, spec: {ports: [{port: 80}]}}
cases:
- {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.1"}}, spec: {type: LoadBalancer}}
- {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.0/24, 10.0.0.0/8"}}, spec: {type: LoadBalancer}}
- {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: ""}}, spec: {type: LoadBalancer}}
- {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.0/24"}}}
- {metadata: {annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "a"}}, spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.0/8]}}
- {metadata: {annotations: {service.kubernetes.io/topology-aware-hints: "Auto"}}}
- {metadata: {annotations: {service.kubernetes.io/topology-aware-hints: Auto, service.kubernetes.io/topology-mode: Disabled}}}
- {spec: {clusterIP: None, externalIPs: [192.0.2.1]}}
- {spec: {clusterIP: None, loadBalancerIP: 192.0.2.1}}
- {spec: {clusterIP: None, sessionAffinity: ClientIP}}
- {spec: {externalName: a.example.com}}
- {spec: {type: ExternalName, externalName: a.example.com, externalIPs: [192.0.2.1]}}
- {spec: {type: ExternalName, externalName: a.example.com, ipFamilyPolicy: SingleStack}}
- {spec: {externalIPs: [192.0.02.1]}}
- {spec: {externalIPs: [127.0.0.1]}}
- {spec: {externalIPs: [169.254.1.1]}}
- {spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.1.2.3/8]}}
- {spec: {type: LoadBalancer, loadBalancerIP: 192.0.02.1}}
- {spec: {type: LoadBalancer, healthCheckNodePort: 30001}}
- {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30001, ports: {nodePort: 30001}}}
- {spec: {type: NodePort, clusterIP: None}}
- {spec: {externalTrafficPolicy: Local}}
- {spec: {clusterIPs: [10.0.0.9]}}
- {spec: {clusterIP: None, clusterIPs: [None, 10.0.0.9]}}
- {spec: {ipFamilies: [IPv4, IPv4]}}
- {spec: {ipFamilies: [IPv4, IPv6], ipFamilyPolicy: SingleStack}}
- {spec: {ports: [{port: 80}, {name: b, port: 81}]}}
- {spec: {trafficDistribution: PreferClose}}
---
base: {apiVersion: v1, kind: Endpoints, metadata: {name: x}}
cases:
- {subsets: [{addresses: [{ip: 192.0.2.1}]}]}
- {subsets: [{addresses: [{ip: 224.0.0.1}]}]}
- {subsets: [{addresses: [{ip: "::"}]}]}
- {subsets: [{ports: [{port: 80}]}]}
- {subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}, {port: 81}]}]}
---
base: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: x}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}]}
cases:
- {addressType: FQDN, endpoints: {addresses: [a.example.com]}}
- {addressType: FQDN, endpoints: {addresses: [a]}}
- {endpoints: {addresses: [127.0.0.1]}}
- {endpoints: {addresses: [192.0.02.1]}}
- {endpoints: {hints: {forNodes: [{name: a}, {name: a}]}}}
---
base: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: x}, spec: {podSelector: {}}}
cases:
- {spec: {egress: [{to: [{ipBlock: {cidr: 10.1.2.3/8}}]}]}}
- {spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}]}]}}
- {spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8}, podSelector: {}}]}]}}
- {spec: {egress: [{ports: [{port: http, endPort: 90}]}]}}
- {spec: {policyTypes: [Ingress, Egress, Egress]}}
---
base: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: x}, spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
cases:
- {metadata: {annotations: {kubernetes.io/ingress.class: "a"}}}
- {metadata: {annotations: {kubernetes.io/ingress.class: "a"}}, spec: {ingressClassName: a}}
- {spec: {rules: {host: 192.0.2.1}}}
- {spec: {rules: {host: a.*.example.com}}}
- {spec: {rules: {http: {paths: {path: /a//b}}}}}
- {spec: {rules: {http: {paths: {path: /a/..}}}}}
- {spec: {rules: {http: {paths: {path: /a%2fb}}}}}
- {spec: {tls: [{hosts: [a], secretName: A}]}}
---
base: {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 192.0.2.1}, spec: {parentRef: {resource: services, name: a}}}
cases:
- {metadata: {name: a}}
- {metadata: {name: '2001:db8:0:0::1'}}
- {metadata: {name: '2001:db8::1'}}
---
base: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: x}, spec: {cidrs: [10.9.0.0/24]}}
cases:
- {spec: {cidrs: [10.9.0.0/24, 10.8.0.0/24]}}
- {spec: {cidrs: [10.9.0.1/24]}}
---
base: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: six}, addressType: IPv6, endpoints: [{addresses: ["2001:db8::1"]}]}
cases:
- {endpoints: {addresses: ["2001:DB8::1"]}}
