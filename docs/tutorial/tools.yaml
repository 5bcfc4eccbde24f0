# Flock Book: a sheep farmer's records, spoken with both hands on a sheep.
- name: record_treatment
  description: Record medicine given to a sheep.
  parameters:
    type: object
    properties:
      tag: &tag {type: integer, minimum: 1, maximum: 9999, description: Ear tag number}
      medicine: {type: string, enum: [wormer, antibiotic, vaccine, fly_repellent, mineral]}
      dose_ml: {type: number, exclusiveMinimum: 0, maximum: 60}
    required: [tag, medicine]

- name: report_problem
  description: Report that a sheep is unwell.
  parameters:
    type: object
    properties:
      tag: *tag
      problem: {type: string, enum: [lameness, flystrike, diarrhoea, mastitis, stuck_on_back]}
    required: [tag, problem]

- name: record_scan
  description: Record the result of a ewe's pregnancy scan.
  parameters:
    type: object
    properties:
      tag: *tag
      result: {type: string, enum: [not_pregnant, single, twins, triplets]}
    required: [tag, result]

- name: record_birth
  description: Record that a ewe has given birth.
  parameters:
    type: object
    properties:
      tag: *tag
      litter: {type: string, enum: [single, twins, triplets]}
      assisted: {type: boolean, description: Whether she needed help}
    required: [tag, litter]

- name: record_condition
  description: Record a sheep's body condition score.
  parameters:
    type: object
    properties:
      tag: *tag
      score: {type: number, minimum: 1, maximum: 5}
    required: [tag, score]

- name: mark_for_sale
  description: Put a sheep on the list for market.
  parameters:
    type: object
    properties:
      tag: *tag
      purpose: {type: string, enum: [breeding, fattening, slaughter, cull]}
    required: [tag, purpose]

- name: move_group
  description: Record that a group of sheep has moved to another field.
  parameters:
    type: object
    properties:
      group: &group {type: string, enum: [ewes, young_ewes, rams, lambs, orphans]}
      field: {type: string, description: The name of the field that they go to}
    required: [group, field]

- name: count_group
  description: Say how many sheep a group has.
  parameters:
    type: object
    properties:
      group: *group
    required: [group]
