# What a user might give a value, by the end of its name in lower case. Model-written; the server says which are valid.
replicas replicacount: [3, "3", 0, -1, three, 1.5]
pullpolicy: [Always, always, Never, Sometimes]
resources:
  - {limits: {memory: 512Mi, cpu: 4}, requests: {cpu: 0.5}}
  - {limits: {memory: 2GB}}
  - {limit: {cpu: 1}}
  - {requests: {cpu: lots}}
  - {requests: {memory: 1000000}}
podsecuritycontext: [{fsGroup: 2000}, {runAsUsr: 1000}, {fsGroup: staff}, {supplementalGroups: [4]}, {readOnlyRootFilesystem: true}]
securitycontext: [{runAsUser: 1000}, {runAsUser: root}, {runAsUsr: 1}, {seccompProfile: {type: Default}}, {runAsNonRoot: "yes"}]
nodeselector: [{disk: ssd}, {gpu: true}, {zone: "1"}, {"bad key": a}]
tolerations:
  - [{key: spot, operator: Exists, effect: NoSchedule}]
  - [{key: spot, operator: exists}]
  - [{key: spot, effect: NoScheduling}]
  - {key: spot}
affinity:
  - {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}}
  - {nodeAffinity: {required: {}}}
  - "nodeAffinity: {}"
topologyspreadconstraints:
  - [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: "{{ .Release.Name }}"}}}]
  - [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: Never}]
annotations: [{example.com/team: fruit}, {example.com/port: 9090}, {example.com/name: "{{ .Release.Name }}"}]
labels: [{team: fruit}, {team: two words}, {tier: 1}]
type: [NodePort, LoadBalancer, nodeport, Internal]
port: [8081, "8081", 70000, http port]
nodeport: [30080, 70000]
externaltrafficpolicy: [Local, local]
sessionaffinity: [ClientIP, Sticky]
ipfamilypolicy: [PreferDualStack, Dual]
pathtype: [Exact, prefix]
dnspolicy: [Default, ClusterFirstWithHost]
dnsconfig: [{options: [{name: ndots, value: "2"}]}, {options: [{name: ndots, value: 2}]}]
priorityclassname: [Very Important, system-cluster-critical]
terminationgraceperiodseconds revisionhistorylimit minreadyseconds: [5, 30s, null]
strategy: [{type: RollingUpdate}, {type: Rolling}, {rollingUpdate: {maxUnavailable: half}}]
probe: [{periodSeconds: 7}, {periodSeconds: 7s}, {periodSecond: 7}, {timeoutSeconds: -1}]
minavailable maxunavailable: [2, 50%, half]
size: [20Gi, 20GB, 1000000]
storageclass: [fast, "-", Fast Disks]
accessmodes: [[ReadWriteMany], [ReadWrite]]
accessmode: [ReadWriteMany, ReadWrite]
env envs envvars: [[{name: LEVEL, value: "1"}], [{name: LEVEL, value: 1}], [{name: LEVEL, val: a}]]
volumes: [[{name: spare, emptyDir: {}}], [{name: spare, emptydir: {}}], [{name: Spare_Room, emptyDir: {}}]]
containers sidecars: [[{name: helper, image: helper}], [{name: helper, image: helper, cmd: [a]}]]
pullsecrets: [[{name: registry}], [registry], [{secret: registry}]]
hostaliases: [[{ip: 192.0.2.1, hostnames: [a.example.com]}], [{ip: 192.0.2.1, hostname: a}]]
hostnetwork automountserviceaccounttoken: [false, "false", maybe]
