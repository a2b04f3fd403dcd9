apiVersion: v2
name: the-shop
version: 1.0.0
