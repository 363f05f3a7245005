feedName: Orders
category: Sales
description: Orders in US$, with "quotes" and a ${literal} that stay text
tier: gold
config:
  config.retention.gold: 2555
properties:
  - processorName: Pick up files
    key: Batch Size
    value: 500
