helmCharts:
  - name: shop # error
