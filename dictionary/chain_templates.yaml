# A template is a chain of reasoning: slots that notes fill, and links that edges satisfy.
# A match scores 2 for a filled slot, 10 for a satisfied link and, where links are required, -5 for any other link.
# `about` names the slots whose notes a template speaks for. Such a note is asked about one chain at most, and about
# none if its best chain is whole. Without `about`, a template asks every note that fits one of its slots.
defaults:
  matching:
    required_links: false
  profiles:
    # While exploring: show the gaps of chains that have only begun, too.
    discovery:
      required_links: false
      min_slots_filled_for_gap_findings: 1
      min_score_for_gap_findings: 0
    # Before deciding: show only chains that are one step from whole.
    decisioning:
      required_links: true
      min_slots_filled_for_gap_findings: 3
      min_score_for_gap_findings: 20

templates:
  - name: trigger_transformation_outcome
    description: An experience changed a view, and a decision followed.
    about: [transformation, outcome]
    slots:
      - {id: trigger, allowed_node_types: [experience], question: "What happened that made you think?"}
      - {id: transformation, allowed_node_types: [insight], question: "What do you see differently now?"}
      - {id: outcome, allowed_node_types: [decision], question: "What did you decide as a result?"}
    links:
      - {from: trigger, to: transformation, allowed_edge_roles: [causal]}
      - {from: transformation, to: outcome, allowed_edge_roles: [causal]}
    matching:
      required_links: true

  - name: decision_rationale
    description: Why a decision stands, and what carries it out.
    about: [reason, decision]
    slots:
      - {id: evidence, allowed_node_types: [experience, source, observation, experiment, event, evidence, result], question: "What did you see or read that shows this?"}
      - {id: reason, allowed_node_types: [insight, belief, claim], question: "Which insight does the decision rest on?"}
      - {id: decision, allowed_node_types: [decision], question: "What did you decide?"}
      - {id: principle, allowed_node_types: [principle, value], question: "Which principle or value does it serve?", excused_by: [reason]}
      - {id: action, allowed_node_types: [task, project], question: "What will you do to carry it out?"}
    links:
      - {from: evidence, to: reason, allowed_edge_roles: [causal, grounds]}
      - {from: reason, to: decision, allowed_edge_roles: [causal, grounds]}
      - {from: principle, to: decision, allowed_edge_roles: [guidance, grounds]}
      - {from: decision, to: action, allowed_edge_roles: [causal, guidance, grounds]}

  - name: learning_loop
    description: A lesson changed what you do, and you saw how that went.
    about: [lesson, change]
    slots:
      - {id: experience, allowed_node_types: [experience], question: "What happened?"}
      - {id: lesson, allowed_node_types: [insight], question: "What did you learn from it?"}
      - {id: change, allowed_node_types: [decision], question: "What will you do differently?"}
      - {id: result, allowed_node_types: [experience, event], question: "What happened after the change?"}
    links:
      - {from: experience, to: lesson, allowed_edge_roles: [causal, grounds]}
      - {from: lesson, to: change, allowed_edge_roles: [causal, grounds]}
      - {from: change, to: result, allowed_edge_roles: [causal]}

  - name: risk_mitigation
    description: A risk to a goal has an answer, and someone acts on it.
    about: [stake, risk, mitigation]
    only_with: [risk]
    slots:
      - {id: stake, allowed_node_types: [goal, milestone], question: "Which goal does the risk threaten?"}
      - {id: risk, allowed_node_types: [risk], question: "What could go wrong?"}
      - {id: mitigation, allowed_node_types: [decision], question: "What did you decide to do about the risk?"}
      - {id: action, allowed_node_types: [task, project], question: "Which task puts that into effect?"}
    links:
      - {from: risk, to: stake, allowed_edge_roles: [influence]}
      - {from: mitigation, to: risk, allowed_edge_roles: [remedy]}
      - {from: mitigation, to: action, allowed_edge_roles: [causal, guidance, grounds]}

  - name: claim_evidence
    description: Reading and observation back a claim that answers a question.
    about: [claim]
    slots:
      - {id: reading, allowed_node_types: [source], question: "Which source supports the claim?", excused_by: [observation]}
      - {id: observation, allowed_node_types: [observation, experiment, experience, event, evidence, result], question: "What have you seen yourself that supports it?", excused_by: [reading]}
      - {id: claim, allowed_node_types: [claim, belief], question: "What do you conclude?"}
      - {id: question, allowed_node_types: [open_question], question: "Which question does it answer?", excused_by: [reading, observation]}
    links:
      - {from: reading, to: claim, allowed_edge_roles: [evidence, grounds]}
      - {from: observation, to: claim, allowed_edge_roles: [evidence, grounds]}
      - {from: claim, to: question, allowed_edge_types: [solves]}

  - name: value_to_action
    description: A value sets a goal, a project pursues it, and there is a next step.
    about: [goal]
    slots:
      - {id: value, allowed_node_types: [value], question: "Why does this matter to you?"}
      - {id: goal, allowed_node_types: [goal], question: "What do you want to reach?"}
      - {id: project, allowed_node_types: [project], question: "Which project gets you there?"}
      - {id: next_step, allowed_node_types: [task], question: "What is the next step?"}
    links:
      - {from: value, to: goal, allowed_edge_roles: [guidance, grounds, causal]}
      - {from: goal, to: project, allowed_edge_roles: [guidance, grounds, causal]}
      # Any edge will do, since people tie a task to its project in many ways.
      - {from: project, to: next_step}

  - name: decision_record
    description: A decision record says why the decision was needed, and what follows from it.
    for_records: true
    about: [decision]
    slots:
      - {id: options, allowed_node_types: [options], question: "What else was considered?", excused: true}
      - {id: context, allowed_node_types: [context], question: "What made this decision necessary?"}
      - {id: decision, allowed_node_types: [decision], question: "What was decided?"}
      - {id: consequences, allowed_node_types: [consequences], question: "What becomes easier or harder?"}
    links:
      - {from: context, to: decision, allowed_edge_types: [solved_by]}
      - {from: options, to: decision, allowed_edge_types: [impacts]}
      - {from: decision, to: consequences, allowed_edge_roles: [causal]}
