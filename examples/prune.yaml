apiVersion: batch/v1
kind: CronJob
metadata:
  name: prune
spec:
  schedule: 0 4 * * *
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Always
          containers:
          - name: prune
            image: example.com/prune:1
            resources:
              limits: {cpu: 1.5, memory: 400m}
