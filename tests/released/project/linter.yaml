customChecks:
- name: large-requests
  template: cpu-requirements
  params: {requirementsType: request, lowerBoundMillis: 3000, upperBoundMillis: 9000}
