# The words by which decision records are read. Case, emphasis, emoji and punctuation do not count.
# A file of this name in your own dictionary adds to these lists.

# What a record is called: in a file's name (ADR-8), in a folder's name (adr, decisions) and after "this".
names: [
  adr, madr, dr, sdr, decision, decision record, decision log, architecture decision, architectural decision,
  architecture decision record, architectural decision record, design decision, rfc, rfd, proposal, aip, bip, cip, eip,
  erc, fip, hip, jep, kep, kip, nep, pep, sip, entscheidung, entscheidungen, architekturentscheidung,
  architekturentscheidungen, décision, decisión, decisão, besluit, besluiten, architectuurbesluit, architectuurbesluiten]

# A * stands for any words. Of a heading such as "Risks and costs", either half may be listed.
headings:
  status: [
    status, state, current status, decision status, adr status, status history, statut, état, zustand, estado, stato,
    статус, ステータス, 状态, 狀態, 상태]
  context: [
    context, problem statement, background, motivation, why, intro, introduction, problem, problem description, issue,
    kontext, hintergrund, problemstellung, ausgangslage, ausgangssituation, fragestellung, warum, einleitung,
    contexte, problématique, problème, pourquoi, contexto, contesto, контекст, コンテキスト, 背景, 上下文, 배경,
    aanleiding, achtergrond, probleemstelling]
  options: [
    options, "* options", options considered, alternatives, "* alternatives", "alternatives *", alternative approaches,
    alternative solutions, optionen, "* optionen", alternativen, "* alternativen", options envisagées,
    options considérées, solutions envisagées, opciones, opciones consideradas, alternativas, "alternativas *",
    opties, "* opties", alternatieven, "* alternatieven", 备选方案, 替代方案]
  decision: [
    decision, decisions, decision outcome, what, proposal, proposed solution, proposed design, specification, solution,
    chosen option, chosen solution, design, detailed design, reference level explanation,
    entscheidung, entscheidungsergebnis, beschluss, was,
    vorschlag, lösung, spezifikation, décision, résultat de la décision, quoi, proposition, solution proposée,
    solution retenue, spécification, decisión, decisão, decisione, решение, 決定, 决策, 决定, 決策, 결정,
    besluit, beslissing]
  consequences: [
    consequences, consequence, "* consequences", "consequences *", positive, negative, neutral, risks, impact, impacts,
    pros and cons of the decision, pros and cons of the chosen option, pros and cons of the selected option,
    implications, trade offs, tradeoffs, drawbacks, downsides, benefits, konsequenzen, "* konsequenzen", folgen,
    auswirkungen, risiken, positiv, negativ, conséquences, "conséquences *", risques, consecuencias,
    "consecuencias *", consequências, conseguenze, последствия, 結果, 影響, 后果, 影响, 後果, 결과,
    gevolgen, consequenties, what this costs, what it costs, "trade offs *", "tradeoffs *", accepted trade offs,
    accepted tradeoffs]

# Headings and statuses that other writing has too. They alone make no folder a collection,
# and no record is asked for consequences because the others have these.
everyday: [
  why, what, intro, introduction, problem, issue, solution, design, warum, was, einleitung, lösung, pourquoi, quoi,
  problème, draft, wip, work in progress, idea, concept, entwurf, brouillon, open, offen, pending, review, in review, active,
  inactive, final, cancelled, canceled, in progress, on hold, deferred, postponed, released, recommended, discontinued,
  implications, trade offs, tradeoffs, drawbacks, downsides, benefits, locked]

# Properties that hold the status of a record that has no other, if their value is one of the words below.
stages: [stage, phase, lifecycle]

# Each status with the words that mean it. The setting inactiveStatuses says which of them have fallen.
statuses:
  draft: [wip, work in progress, idea, entwurf, brouillon, borrador, concept, 草稿, 草案]
  proposed: [
    proposal, pending, open, review, in review, under review, active review, last call, submitted, in discussion,
    under discussion, in consideration, under consideration, in progress, on hold, deferred, postponed,
    provisional, returned for revision,
    vorgeschlagen, offen, proposé, proposée, propuesto, propuesta, proposto, proposta, voorgesteld, 提议, 已提议, 提议中]
  accepted: [
    approved, adopted, agreed, decided, active, final, implemented, implementable, living, amended, moved,
    demonstrated, locked, ready for release, released, recommended,
    akzeptiert, angenommen, beschlossen, entschieden, umgesetzt, accepté, acceptée, approuvé, approuvée,
    adopté, adoptée, validé, validée, aceptado, aceptada, aceito, aceita, accettato, принято, 承認, 承認済み, 採用, 已接受, 승인,
    geaccepteerd, aanvaard, aangenomen, goedgekeurd, vastgesteld, 已采纳, 已采用, 已批准, 已通过]
  rejected: [
    not adopted, afgewezen, verworpen, 已拒绝, 已否决,
    declined, abgelehnt, verworfen, rejeté, rejetée, refusé, refusée, rechazado, rechazada, rejeitado, 却下]
  withdrawn: [
    ingetrokken, 已撤回, abandoned, cancelled, canceled, zurückgezogen, retiré, retirée, abandonné, abandonnée]
  stagnant: [stalled]
  deprecated: [
    obsolete, retired, reverted, revoked, inactive, discontinued, veraltet, überholt, déprécié, dépréciée, obsolète,
    obsoleto, obsoleta, 廃止, 非推奨, moot, reversed, invalidated, verouderd, vervallen, 已废弃, 已撤销, 已弃用]
  superseded: [
    superceded, superseeded, replaced, obsoleted, ersetzt, abgelöst, remplacé, remplacée, reemplazado, reemplazada,
    sustituido, substituído, substituída, vervangen, 已取代, 已被取代, 已替代, 已被替代]

# Each edge type with the labels and phrases that state it. A * between two words stands for the target.
relations:
  supersedes: [
    supercedes, superseeds, replaces, obsoletes, deprecates, we supersede, ersetzt, remplace, reemplaza, substitui,
    vervangt, 取代, 取代了, 替代]
  superseded_by: [
    superceded by, superseeded by, replaced by, obsoleted by, deprecated by, deprecated in favour of,
    deprecated in favor of, superseded with, replaced with, succeeded by, superseding proposal,
    ersetzt durch, abgelöst durch, abgelöst von, remplacé par,
    remplacée par, reemplazado por, reemplazada por, sustituido por, substituído por, substituída por,
    retired by, reversed by, superseded jointly by, superseded entirely by, superseded completely by, superseded fully by,
    superseded in full by, replaced jointly by, replaced entirely by, replaced in full by,
    "durch * ersetzt", "durch * abgelöst", vervangen door, "door * vervangen",
    "已由 * 撤销", "已被 * 取代", "被 * 取代", "已由 * 取代", "由 * 取代", "已被 * 替代", "被 * 替代", "已由 * 替代", "由 * 替代"]
  amends: [
    wijzigt, extends, updates, refines, clarifies, ergänzt, erweitert, ändert, amende, complète, étend, modifie]
  amended_by: [
    extended by, updated by, refined by, clarified by, ergänzt durch, erweitert durch, geändert durch, amendé par,
    amendée par, complété par, complétée par, modifié par, modifiée par, gewijzigd door, "已由 * 调整", "已被 * 修订", "被 * 修订"]
  depends_on: [
    vereist, 依赖, requires, depends upon, hängt ab von, abhängig von, benötigt, erfordert, dépend de, requiert, nécessite]
  required_by: [prerequisite for, prerequisite of, prerequisite to]
  related_to: [relates to, related, see also, siehe auch, verwandt mit, voir aussi, lié à, liée à, zie ook, 相关]

# These state depends_on, also at the start of any sentence. One that stands under amends above states both.
reliance: [
  builds on, builds upon, builds directly on, rests on, rests upon, depends on, extends, prerequisite, prerequisites]

# These make a supersession an amendment.
partly: [
  partly, partially, partial, in part, in parts, part of, parts of, part, portion, portions, aspects, section,
  sections, §, only, except, mostly, largely, teilweise, in teilen, teile von, partiellement, en partie, parcialmente,
  provisionally, gedeeltelijk, deels, 部分]

# Small words, by what they do in a sentence.
grammar:
  this: [this, diese, dieser, dieses, ce, cet, cette, este, esta, dit, deze]
  # What else a record calls itself after "this".
  itself: [record, document, one, dokument]
  # Goes on about the record, after a sentence that began with "this".
  it: [it]
  # Goes on about the record that was just named.
  which: [which]
  # With a number or a letter, these name a part of the record before them: "ADR-4, option B".
  pieces: [option, section, part, phase, step, clause, item, point, rule, paragraph, component, amendment, appendix,
    abschnitt, teil, partie]
  and: [and, und, et, y, en, 和]
  of: [of, in, from, aus, von, de, du, dans]
  if: [if, when, unless, whether, until, once, wenn, falls, si]
  # These go on with a sentence. Any other word after a number names a part: "replaces the ADR-4 limits".
  because: [
    because, as, by, with, which, that, whose, where, to, for, while, so, but, at, after, once, following, due, upon,
    weil, da, mit, für, car, avec, pour, qui]
  # May stand between a record, a phrase and its target without changing what is said.
  padding: [
    is, are, was, were, has, have, been, it, see, now, also, later, since, then, hereby, therefore, thus, fully,
    entirely, completely, effectively, directly, the, a, our, both, previous, earlier, older, new, newer, original,
    made, taken, recorded, on, note, ist, wird, wurde, hiermit, am, der, die, das, den, est, été, le, la, l, jointly, wholly]
  # A clause that starts with one of these has its subject further back: "The limit, set in May, is superseded by".
  is: [is, are, was, were, has, have]
  # Both together limit a supersession: "Superseded by ADR-4 for the beds. The rule for pots remains current."
  for: [for, für, pour, voor]
  remains: [
    remains current, remain current, remains valid, remain valid, remains active, remain active, remains in force,
    remain in force, remains in effect, remain in effect, still applies, still apply, still holds, still hold,
    still stands, still stand, rest stands, gilt weiter, gelten weiter, reste valable, blijft gelden]
  # Starts a status that no longer holds: "Accepted (was: rejected)".
  formerly: [was, previously, formerly, originally, war, vorher, zuvor, auparavant, voorheen]
  # After a label, these say that it has no target.
  none: [none, nothing, neither, keine, nichts, aucun, aucune, geen]
  # The number after one of these is no record's.
  tickets: [pr, prs, mr, mrs, issue, issues, ticket, tickets, bug, bugs]

# Text that says nothing yet. So does text in {braces} or [brackets], and each line of the collection's own template.
placeholders: [
  tbd, tbc, tba, todo, to do, fixme, xxx, wip, to be determined, to be decided, to be defined, to be confirmed,
  to be done, to be written, to be completed, folgt, noch offen, à compléter, à définir, à faire,
  "todo *", "what becomes easier or more difficult *", "what is the issue that we re seeing *",
  "what is the change that we re proposing *", "what is the status such as *", "the issue motivating this decision *",
  "the change that we re proposing *", "this section describes the *", "a decision may be proposed if *",
  "context here", "decision here", "consequences here", "good because", "bad because", "chosen option because"]
