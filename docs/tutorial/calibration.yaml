# For needle calibrate. Worded apart from the other two files. Model-written and model-labelled.
tools: tools.yaml
cases:
  - query: worm drench given, 343, eleven ml
    calls: [{name: record_treatment, arguments: {tag: 343, medicine: wormer, dose_ml: 11}}]
  - query: I drenched tup 14 before he went out
    calls: [{name: record_treatment, arguments: {tag: 14, medicine: wormer}}]
  - query: clear drench on record for 926 please
    calls: [{name: record_treatment, arguments: {tag: 926, medicine: wormer}}]
  - query: 2195 had 5 ml of wormer
    calls: [{name: record_treatment, arguments: {tag: 2195, medicine: wormer, dose_ml: 5}}]
  - query: started 587 on pen and strep
    calls: [{name: record_treatment, arguments: {tag: 587, medicine: antibiotic}}]
  - query: second jag of oxytet for 112, four ml
    calls: [{name: record_treatment, arguments: {tag: 112, medicine: antibiotic, dose_ml: 4}}]
  - query: yow 768 needed long-acting and she's had it
    calls: [{name: record_treatment, arguments: {tag: 768, medicine: antibiotic}}]
  - query: annual booster, 435
    calls: [{name: record_treatment, arguments: {tag: 435, medicine: vaccine}}]
  - query: 2 ml clostridial under the skin of 1203
    calls: [{name: record_treatment, arguments: {tag: 1203, medicine: vaccine, dose_ml: 2}}]
  - query: finished scratching 2341 for orf
    calls: [{name: record_treatment, arguments: {tag: 2341, medicine: vaccine}}]
  - query: 859 done with pour-on, 25 ml
    calls: [{name: record_treatment, arguments: {tag: 859, medicine: fly_repellent, dose_ml: 25}}]
  - query: put 270 through the dipper
    calls: [{name: record_treatment, arguments: {tag: 270, medicine: fly_repellent}}]
  - query: fly spray on 2018
    calls: [{name: record_treatment, arguments: {tag: 2018, medicine: fly_repellent}}]
  - query: copper bolus, ewe 691
    calls: [{name: record_treatment, arguments: {tag: 691, medicine: mineral}}]
  - query: I've bolused gimmer 1156
    calls: [{name: record_treatment, arguments: {tag: 1156, medicine: mineral}}]
  - query: 74 was short of cobalt so she got 10 ml
    calls: [{name: record_treatment, arguments: {tag: 74, medicine: mineral, dose_ml: 10}}]
  - query: back foot of 503 stinks of footrot
    calls: [{name: report_problem, arguments: {tag: 503, problem: lameness}}]
  - query: scald's flared up on 2236
    calls: [{name: report_problem, arguments: {tag: 2236, problem: lameness}}]
  - query: 817 is on three legs
    calls: [{name: report_problem, arguments: {tag: 817, problem: lameness}}]
  - query: early strike on 160
    calls: [{name: report_problem, arguments: {tag: 160, problem: flystrike}}]
  - query: the flies have struck 949
    calls: [{name: report_problem, arguments: {tag: 949, problem: flystrike}}]
  - query: yow 384 is badly mawked
    calls: [{name: report_problem, arguments: {tag: 384, problem: flystrike}}]
  - query: got a scouring gimmer here, 1097
    calls: [{name: report_problem, arguments: {tag: 1097, problem: diarrhoea}}]
  - query: 2420 is skittery
    calls: [{name: report_problem, arguments: {tag: 2420, problem: diarrhoea}}]
  - query: black scour, tag 626
    calls: [{name: report_problem, arguments: {tag: 626, problem: diarrhoea}}]
  - query: lumpy bag on old 41
    calls: [{name: report_problem, arguments: {tag: 41, problem: mastitis}}]
  - query: 731 won't let them suck, her bag's red hot
    calls: [{name: report_problem, arguments: {tag: 731, problem: mastitis}}]
  - query: note a dead quarter on 258
    calls: [{name: report_problem, arguments: {tag: 258, problem: mastitis}}]
  - query: cast ewe, 575, I've rolled her over
    calls: [{name: report_problem, arguments: {tag: 575, problem: stuck_on_back}}]
  - query: 1312 was lying couped at first light
    calls: [{name: report_problem, arguments: {tag: 1312, problem: stuck_on_back}}]
  - query: put down that 99 was rigged
    calls: [{name: report_problem, arguments: {tag: 99, problem: stuck_on_back}}]
  - query: geld for 462
    calls: [{name: record_scan, arguments: {tag: 462, result: not_pregnant}}]
  - query: the scanner found nothing in 880
    calls: [{name: record_scan, arguments: {tag: 880, result: not_pregnant}}]
  - query: shame, 1171 is yeld
    calls: [{name: record_scan, arguments: {tag: 1171, result: not_pregnant}}]
  - query: 215 never held
    calls: [{name: record_scan, arguments: {tag: 215, result: not_pregnant}}]
  - query: a single inside 637
    calls: [{name: record_scan, arguments: {tag: 637, result: single}}]
  - query: yow 52 scans with one
    calls: [{name: record_scan, arguments: {tag: 52, result: single}}]
  - query: there's a pair in 908
    calls: [{name: record_scan, arguments: {tag: 908, result: twins}}]
  - query: carrying a double, 376
    calls: [{name: record_scan, arguments: {tag: 376, result: twins}}]
  - query: 1245 scanned two
    calls: [{name: record_scan, arguments: {tag: 1245, result: twins}}]
  - query: blimey, 793 has trips in her
    calls: [{name: record_scan, arguments: {tag: 793, result: triplets}}]
  - query: due three, tag 124
    calls: [{name: record_scan, arguments: {tag: 124, result: triplets}}]
  - query: a nice pair dropped by 549
    calls: [{name: record_birth, arguments: {tag: 549, litter: twins}}]
  - query: 310 has one at foot
    calls: [{name: record_birth, arguments: {tag: 310, litter: single}}]
  - query: drew a double out of 972
    calls: [{name: record_birth, arguments: {tag: 972, litter: twins, assisted: true}}]
  - query: trips born to 186 without any help
    calls: [{name: record_birth, arguments: {tag: 186, litter: triplets, assisted: false}}]
  - query: I had to pull 1068's single
    calls: [{name: record_birth, arguments: {tag: 1068, litter: single, assisted: true}}]
  - query: ewe 427 lambed twins about six
    calls: [{name: record_birth, arguments: {tag: 427, litter: twins}}]
  - query: three landed for 654, all pulled
    calls: [{name: record_birth, arguments: {tag: 654, litter: triplets, assisted: true}}]
  - query: on her own, 87 had a pair
    calls: [{name: record_birth, arguments: {tag: 87, litter: twins, assisted: false}}]
  - query: pen five, 738 has dropped a single
    calls: [{name: record_birth, arguments: {tag: 738, litter: single}}]
  - query: 1321 got her single out no bother
    calls: [{name: record_birth, arguments: {tag: 1321, litter: single, assisted: false}}]
  - query: handling 263 I'd say three
    calls: [{name: record_condition, arguments: {tag: 263, score: 3}}]
  - query: a BCS of two for yow 814
    calls: [{name: record_condition, arguments: {tag: 814, score: 2}}]
  - query: tup 7 scores 4.5
    calls: [{name: record_condition, arguments: {tag: 7, score: 4.5}}]
  - query: 496 is nearer a 2.5 on the back
    calls: [{name: record_condition, arguments: {tag: 496, score: 2.5}}]
  - query: fit ewe, 155, handles a 4
    calls: [{name: record_condition, arguments: {tag: 155, score: 4}}]
  - query: three and a half over the loin for 1139
    calls: [{name: record_condition, arguments: {tag: 1139, score: 3.5}}]
  - query: body score 680 as a 2
    calls: [{name: record_condition, arguments: {tag: 680, score: 2}}]
  - query: "draft list: add 341"
    calls: [{name: mark_for_sale, arguments: {tag: 341, purpose: breeding}}]
  - query: she's sound, so 596 goes as a draft
    calls: [{name: mark_for_sale, arguments: {tag: 596, purpose: breeding}}]
  - query: enter tup 16 for the breeding sale
    calls: [{name: mark_for_sale, arguments: {tag: 16, purpose: breeding}}]
  - query: 2113 is only a store, list him
    calls: [{name: mark_for_sale, arguments: {tag: 2113, purpose: fattening}}]
  - query: sell hogg 2467 through the store ring
    calls: [{name: mark_for_sale, arguments: {tag: 2467, purpose: fattening}}]
  - query: one more for the stores, 2290
    calls: [{name: mark_for_sale, arguments: {tag: 2290, purpose: fattening}}]
  - query: fat lamb 2039 is away on Monday
    calls: [{name: mark_for_sale, arguments: {tag: 2039, purpose: slaughter}}]
  - query: 2358 has finished nicely, he can go
    calls: [{name: mark_for_sale, arguments: {tag: 2358, purpose: slaughter}}]
  - query: book 2144 in deadweight
    calls: [{name: mark_for_sale, arguments: {tag: 2144, purpose: slaughter}}]
  - query: prime sale for 2402
    calls: [{name: mark_for_sale, arguments: {tag: 2402, purpose: slaughter}}]
  - query: broken mouth on 777, sell her
    calls: [{name: mark_for_sale, arguments: {tag: 777, purpose: cull}}]
  - query: time 26 went down the road
    calls: [{name: mark_for_sale, arguments: {tag: 26, purpose: cull}}]
  - query: the killers can have 909
    calls: [{name: mark_for_sale, arguments: {tag: 909, purpose: cull}}]
  - query: yows are now up on Black Allotment
    calls: [{name: move_group, arguments: {group: ewes, field: Black Allotment}}]
  - query: opened the gate and let the gimmers into Spring Field
    calls: [{name: move_group, arguments: {group: young_ewes, field: Spring Field}}]
  - query: trailered the tups to Hall Garth
    calls: [{name: move_group, arguments: {group: rams, field: Hall Garth}}]
  - query: from Well Close the cades go to Stack Yard
    calls: [{name: move_group, arguments: {group: orphans, field: Stack Yard}}]
  - query: hoggs went on Kale Strip this afternoon
    calls: [{name: move_group, arguments: {group: lambs, field: Kale Strip}}]
  - query: record the theaves as being in Cow Close
    calls: [{name: move_group, arguments: {group: young_ewes, field: Cow Close}}]
  - query: fetched the ewes down to River Holm
    calls: [{name: move_group, arguments: {group: ewes, field: River Holm}}]
  - query: Goose Green for the pets
    calls: [{name: move_group, arguments: {group: orphans, field: Goose Green}}]
  - query: we've shifted the shearlings onto Whin Bank
    calls: [{name: move_group, arguments: {group: young_ewes, field: Whin Bank}}]
  - query: weaned lambs into Clover Ley
    calls: [{name: move_group, arguments: {group: lambs, field: Clover Ley}}]
  - query: how many yows altogether
    calls: [{name: count_group, arguments: {group: ewes}}]
  - query: I need the tup numbers
    calls: [{name: count_group, arguments: {group: rams}}]
  - query: tally up the shearlings for me
    calls: [{name: count_group, arguments: {group: young_ewes}}]
  - query: pet lambs, how many
    calls: [{name: count_group, arguments: {group: orphans}}]
  - query: what do the hoggs come to
    calls: [{name: count_group, arguments: {group: lambs}}]
  - query: gimmer count
    calls: [{name: count_group, arguments: {group: young_ewes}}]
  - query: footrot on 418, long-acting given, 6 ml
    kind: several
    calls:
      - {name: report_problem, arguments: {tag: 418, problem: lameness}}
      - {name: record_treatment, arguments: {tag: 418, medicine: antibiotic, dose_ml: 6}}
  - query: 845 and 846 are carrying pairs
    kind: several
    calls:
      - {name: record_scan, arguments: {tag: 845, result: twins}}
      - {name: record_scan, arguments: {tag: 846, result: twins}}
  - query: dipped 132, then drenched 133
    kind: several
    calls:
      - {name: record_treatment, arguments: {tag: 132, medicine: fly_repellent}}
      - {name: record_treatment, arguments: {tag: 133, medicine: wormer}}
  - query: blue bag on 660, she's a cull
    kind: several
    calls:
      - {name: report_problem, arguments: {tag: 660, problem: mastitis}}
      - {name: mark_for_sale, arguments: {tag: 660, purpose: cull}}
  - query: tups to Hall Garth and gimmers to Cow Close
    kind: several
    calls:
      - {name: move_group, arguments: {group: rams, field: Hall Garth}}
      - {name: move_group, arguments: {group: young_ewes, field: Cow Close}}
  - query: 291 dropped a pair and 507 dropped a single
    kind: several
    calls:
      - {name: record_birth, arguments: {tag: 291, litter: twins}}
      - {name: record_birth, arguments: {tag: 507, litter: single}}
  - query: a three for 953 and she's had her booster
    kind: several
    calls:
      - {name: record_condition, arguments: {tag: 953, score: 3}}
      - {name: record_treatment, arguments: {tag: 953, medicine: vaccine}}
  - query: send 2076 store and tally the hoggs
    kind: several
    calls:
      - {name: mark_for_sale, arguments: {tag: 2076, purpose: fattening}}
      - {name: count_group, arguments: {group: lambs}}
  - query: change it to twenty ml
    before: ["fly repellent for 724, 30 ml"]
    kind: follow-up
    calls: [{name: record_treatment, arguments: {tag: 724, medicine: fly_repellent, dose_ml: 20}}]
  - query: wrong ewe, it's 119
    before: ["scan result for 191 is twins"]
    kind: follow-up
    calls: [{name: record_scan, arguments: {tag: 119, result: twins}}]
  - query: and cades
    before: ["how many rams do we have"]
    kind: follow-up
    calls: [{name: count_group, arguments: {group: orphans}}]
  - query: Whin Bank
    before: ["move the rams"]
    kind: follow-up
    calls: [{name: move_group, arguments: {group: rams, field: Whin Bank}}]
  - query: 364 is scouring
    before: ["move the ewes to Low Ings"]
    kind: follow-up
    calls: [{name: report_problem, arguments: {tag: 364, problem: diarrhoea}}]
  - query: don't mark 2211 as a store
    kind: negated
    calls: []
  - query: do not jag 805 with oxytet
    kind: negated
    calls: []
  - query: let's not shift the hoggs to Kale Strip
    kind: negated
    calls: []
  - query: don't record 238 as geld
    kind: negated
    calls: []
  - query: another one scouring
    kind: missing
    calls: []
  - query: she's carrying a pair
    kind: missing
    calls: []
  - query: gave 471 something
    kind: missing
    calls: []
  - query: put them in Spring Field
    kind: missing
    calls: []
  - query: 85 ml of drench for 322
    kind: invalid
    calls: []
  - query: 546 has a condition score of 12
    kind: invalid
    calls: []
  - query: what's the withdrawal on oxytet
    kind: unserved
    calls: []
  - query: call the scanner man
    kind: unserved
    calls: []
  - query: we need 50 more ear tags
    kind: unserved
    calls: []
  - query: Whin Bank wants liming
    kind: unserved
    calls: []
  - query: how do you treat blue bag
    kind: unserved
    calls: []
  - query: wool price is a disgrace
    kind: unserved
    calls: []
  - query: set an alarm for 4
    kind: unserved
    calls: []
  - query: come by, Tess
    kind: unserved
    calls: []
  - query: one geld gimmer, 1284
    calls: [{name: record_scan, arguments: {tag: 1284, result: not_pregnant}}]
