apiVersion: batch/v1
kind: CronJob
metadata: {name: sample}
spec:
  schedule: 0 3 * * 7
  timeZone: Europe/Pariss
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: work, image: work}]}}}}
