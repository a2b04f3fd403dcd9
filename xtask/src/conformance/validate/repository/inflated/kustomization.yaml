helmCharts: # error
  - name: shop
