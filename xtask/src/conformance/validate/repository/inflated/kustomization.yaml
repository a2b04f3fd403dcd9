helmCharts: # warning
  - name: shop
