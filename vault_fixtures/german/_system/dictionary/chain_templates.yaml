defaults:
  matching: {required_links: false}
  profiles:
    discovery: {required_links: false, min_slots_filled_for_gap_findings: 1, min_score_for_gap_findings: 0}
    decisioning: {required_links: true, min_slots_filled_for_gap_findings: 3, min_score_for_gap_findings: 20}
templates:
  - name: vom_erlebnis_zur_tat
    description: Aus einem Erlebnis wird eine Einsicht, ein Entschluss und eine Aufgabe.
    slots:
      - {id: auslöser, allowed_node_types: [experience], question: "Was ist geschehen?"}
      - {id: einsicht, allowed_node_types: [insight], question: "Was siehst du jetzt anders?"}
      - {id: entschluss, allowed_node_types: [decision], question: "Was hast du beschlossen?"}
      - {id: tat, allowed_node_types: [task], question: "Was tust du als Nächstes?"}
    links:
      - {from: auslöser, to: einsicht, allowed_edge_roles: [causal]}
      - {from: einsicht, to: entschluss, allowed_edge_roles: [causal]}
      - {from: entschluss, to: tat, allowed_edge_roles: [causal, leitend]}
