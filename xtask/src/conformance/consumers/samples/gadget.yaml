apiVersion: example.com/v1
kind: Gadget
metadata:
  name: orchard
spec:
  colour: red
