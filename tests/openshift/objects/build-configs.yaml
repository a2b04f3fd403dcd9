apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata: {name: till}
spec:
  runPolicy: SerialLatestOnly
  serviceAccount: builder
  completionDeadlineSeconds: 600
  successfulBuildsHistoryLimit: 2
  failedBuildsHistoryLimit: 2
  nodeSelector: {example.com/pool: build}
  resources: {limits: {memory: 1Gi}}
  source:
    type: Git
    git: {uri: "https://example.com/till.git", ref: main, httpProxy: "http://proxy.example.com:3128"}
    contextDir: web
    sourceSecret: {name: git}
    secrets: [{secret: {name: npm}, destinationDir: /etc/npm}]
    configMaps: [{configMap: {name: settings}, destinationDir: conf}]
    images:
    - from: {kind: ImageStreamTag, name: "assets:latest", namespace: images}
      pullSecret: {name: pull}
      paths: [{sourcePath: /out/site, destinationDir: site}]
  strategy:
    type: Source
    sourceStrategy:
      from: {kind: ImageStreamTag, name: "node:22", namespace: openshift}
      pullSecret: {name: pull}
      incremental: true
      scripts: image:///s2i
      env: [{name: npm.mirror, value: near}, {name: OWNER, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      volumes:
      - {name: keys, source: {type: Secret, secret: {secretName: keys, items: [{key: a, path: a}]}}, mounts: [{destinationPath: /keys}]}
      - {name: conf, source: {type: ConfigMap, configMap: {name: conf}}, mounts: [{destinationPath: /conf}]}
      - {name: shared, source: {type: CSI, csi: {driver: csi.example.com}}, mounts: [{destinationPath: /shared}]}
  output:
    to: {kind: ImageStreamTag, name: "till:latest"}
    imageLabels: [{name: example.com/team, value: shop}, {name: vendor}]
  postCommit: {script: make check}
  triggers:
  - {type: ConfigChange}
  - {type: ImageChange, imageChange: {}}
  - {type: ImageChange, imageChange: {from: {kind: ImageStreamTag, name: "assets:latest", namespace: images}}}
  - {type: GitHub, github: {secretReference: {name: hook}}}
  - {type: GitLab, gitlab: {secret: word}}
  - {type: Bitbucket, bitbucket: {secret: word}}
  - {type: generic, generic: {secret: word, allowEnv: true}}
---
apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata: {name: stock}
spec:
  source:
    dockerfile: FROM base
    secrets: [{secret: {name: keys}, destinationDir: keys}]
    images: [{from: {kind: DockerImage, name: "example.com:5000/tools/base:9"}, as: [base, tools]}]
  strategy:
    dockerStrategy:
      from: {kind: ImageStreamImage, name: "base@sha256:00"}
      dockerfilePath: build/Dockerfile
      imageOptimizationPolicy: SkipLayersAndWarn
      buildArgs: [{name: VERSION, value: "3"}]
      env: [{name: LANG, value: C}]
  output: {to: {kind: DockerImage, name: "example.com/shop/stock:1"}, pushSecret: {name: push}}
  postCommit: {command: [make], args: [check]}
---
apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata: {name: upload}
spec:
  source: {type: Binary}
  strategy: {type: Docker}
  output: {to: {name: upload}}
---
apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata: {name: vault}
spec:
  source: {git: {uri: "git@example.com:team/vault.git"}, binary: {asFile: vault.jar}}
  strategy:
    type: Custom
    customStrategy:
      from: {kind: ImageStream, name: builder}
      secrets: [{secretSource: {name: keys}, mountPath: /keys}]
      env: [{name: PACE, value: slow}]
---
apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata: {name: pipeline}
spec:
  source: {git: {uri: "ssh://git@example.com:2222/pipeline.git"}}
  strategy: {jenkinsPipelineStrategy: {jenkinsfilePath: ci/Jenkinsfile, env: [{name: STAGE, value: test}]}}
---
apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata: {name: inline}
spec:
  strategy: {type: JenkinsPipeline, jenkinsPipelineStrategy: {jenkinsfile: "node {}"}}
