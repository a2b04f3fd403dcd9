apiVersion: v1
kind: Service
metadata:
  name: gate
  annotations:
    example.com/region: ${REGION} # error
spec:
  type: ${TYPE}
  ports: [{port: "${PORT}"}]
