port: 70000 # error
