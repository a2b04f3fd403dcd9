apiVersion: v1
kind: Pod
metadata: {name: sample}
spec:
  containers: [{name: app, image: app, volumeMounts: [{name: setings, mountPath: /etc/app}]}]
  volumes: [{name: settings, configMap: {name: settings}}]
