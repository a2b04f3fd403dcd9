apiVersion: v2
name: stall
version: 1.0.0
