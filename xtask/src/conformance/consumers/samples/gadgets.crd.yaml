# Every kind of text that a page shows holds markup here.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.example.com
spec:
  group: example.com
  names: {kind: Gadget, plural: gadgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: </p><script>document.title = "ran"</script> A gadget.
        properties:
          modeline: {type: string}
          spec:
            type: object
            properties:
              colour:
                type: string
                description: The paint. <img src="paint.png" onerror="document.title = 'ran'">
                enum: [red, <u>blue</u>]
                default: <u>blue</u>
              '"><u>name</u>':
                type: string
                pattern: <u>pattern</u>
            x-kubernetes-validations:
            - {rule: self.colour != '<u>rule</u>', message: <u>message</u>}
