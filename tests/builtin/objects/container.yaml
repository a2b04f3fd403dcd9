apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    command: [run]
    args: [--fast]
    workingDir: /srv
    imagePullPolicy: Always
    terminationMessagePath: /dev/end
    terminationMessagePolicy: FallbackToLogsOnError
    stdin: true
    ports:
    - {name: http, containerPort: 8080, hostPort: 80, hostIP: 192.0.2.1, protocol: TCP}
    - {containerPort: 9090}
    resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    env:
    - {name: MODE, value: fast}
    - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
    - {name: APP, value: "", valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
    - {name: CPU, valueFrom: {resourceFieldRef: {containerName: app, resource: limits.cpu, divisor: 1m}}}
    - {name: URL, valueFrom: {configMapKeyRef: {name: settings, key: url, optional: true}}}
    - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: api.key}}}
    envFrom:
    - {prefix: APP_, configMapRef: {name: settings}}
    - {secretRef: {name: keys, optional: true}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    resources:
      requests: {cpu: 100m, memory: 64Mi, ephemeral-storage: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
      limits: {cpu: 1, memory: 128Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    livenessProbe:
      httpGet: {path: /healthz, port: http, host: localhost, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
      initialDelaySeconds: 5
      timeoutSeconds: 2
      periodSeconds: 10
      successThreshold: 1
      failureThreshold: 3
      terminationGracePeriodSeconds: 10
    readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2}
    startupProbe: {grpc: {port: 9090, service: health}, successThreshold: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    lifecycle:
      postStart: {exec: {command: [warm]}}
      preStop: {sleep: {seconds: 5}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    securityContext:
      runAsUser: 1000
      runAsGroup: 1000
      privileged: false
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      procMount: Default
      capabilities: {add: [NET_ADMIN], drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app}]
  initContainers:
  - {name: setup, image: setup, ports: [{containerPort: 80, hostPort: 80}]}
  - {name: proxy, image: proxy, restartPolicy: Always, readinessProbe: {exec: {command: [check]}}}
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - name: app
    image: app
    securityContext: {privileged: true}
    volumeMounts:
    - {name: scratch, mountPath: /tmp, subPath: app, mountPropagation: Bidirectional}
    - {name: scratch, mountPath: /logs, subPathExpr: $(POD), readOnly: true}
    volumeDevices: [{name: disk, devicePath: /dev/xvda}]
  volumes: [{name: scratch}, {name: disk, persistentVolumeClaim: {claimName: disk, readOnly: true}}]
---
apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers:
  - {name: app, image: app, volumeMounts: [{name: scratch, mountPath: /tmp, readOnly: true, recursiveReadOnly: Enabled}]}
  volumes: [{name: scratch}]
