base: &b {a: 1}
config:
  <<: *b
k: [1, "x"]
nifi:
  t[p]:
    k: |
      x
