# How much should the rows of an embedding table be padded, so that a gather's lanes fall on different banks?
#
#   hwmodel sweep configs/gather_padding.yaml
program: ../examples/embedding.py:run
fixed: {tokens: 2048, features: 32, cores: 1}
grid:
  padding: [0, 8, 16, 32]
