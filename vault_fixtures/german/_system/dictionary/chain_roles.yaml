roles:
  causal:
    description: Ursache und Wirkung
    edge_types: [resulted_in]
  leitend: [guides]
