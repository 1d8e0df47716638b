vector: {}
