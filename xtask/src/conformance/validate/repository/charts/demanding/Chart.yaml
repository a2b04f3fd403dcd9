apiVersion: v2
name: demanding
version: 1.0.0
