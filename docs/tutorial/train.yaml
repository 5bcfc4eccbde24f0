# What the model learns from. Model-written and model-labelled.
tools: tools.yaml
cases:
  - query: drenched 412, 12 ml
    calls: [{name: record_treatment, arguments: {tag: 412, medicine: wormer, dose_ml: 12}}]
  - query: give 88 a white drench
    calls: [{name: record_treatment, arguments: {tag: 88, medicine: wormer}}]
  - query: 307 has been wormed
    calls: [{name: record_treatment, arguments: {tag: 307, medicine: wormer}}]
  - query: put down a yellow drench for 1150, fifteen ml
    calls: [{name: record_treatment, arguments: {tag: 1150, medicine: wormer, dose_ml: 15}}]
  - query: just dosed 64 for worms with 8 ml
    calls: [{name: record_treatment, arguments: {tag: 64, medicine: wormer, dose_ml: 8}}]
  - query: ewe 233 got the clear drench
    calls: [{name: record_treatment, arguments: {tag: 233, medicine: wormer}}]
  - query: 10 ml of drench down 571
    calls: [{name: record_treatment, arguments: {tag: 571, medicine: wormer, dose_ml: 10}}]
  - query: jagged 95 with pen and strep
    calls: [{name: record_treatment, arguments: {tag: 95, medicine: antibiotic}}]
  - query: 619 had 4 mil of oxytet
    calls: [{name: record_treatment, arguments: {tag: 619, medicine: antibiotic, dose_ml: 4}}]
  - query: long-acting into 42, seven ml
    calls: [{name: record_treatment, arguments: {tag: 42, medicine: antibiotic, dose_ml: 7}}]
  - query: pen and strep, 3 ml, tag 780
    calls: [{name: record_treatment, arguments: {tag: 780, medicine: antibiotic, dose_ml: 3}}]
  - query: I've given 356 a jag of oxytet
    calls: [{name: record_treatment, arguments: {tag: 356, medicine: antibiotic}}]
  - query: log a shot of long-acting for gimmer 1021
    calls: [{name: record_treatment, arguments: {tag: 1021, medicine: antibiotic}}]
  - query: antibiotics for 17, 5 ml
    calls: [{name: record_treatment, arguments: {tag: 17, medicine: antibiotic, dose_ml: 5}}]
  - query: 148 has had her clostridial
    calls: [{name: record_treatment, arguments: {tag: 148, medicine: vaccine}}]
  - query: booster done on 903, 2 ml
    calls: [{name: record_treatment, arguments: {tag: 903, medicine: vaccine, dose_ml: 2}}]
  - query: gave tup 6 his booster
    calls: [{name: record_treatment, arguments: {tag: 6, medicine: vaccine}}]
  - query: scratched 275 for orf
    calls: [{name: record_treatment, arguments: {tag: 275, medicine: vaccine}}]
  - query: clostridial jag, two ml, lamb 2204
    calls: [{name: record_treatment, arguments: {tag: 2204, medicine: vaccine, dose_ml: 2}}]
  - query: lamb 2310 is scratched for orf now
    calls: [{name: record_treatment, arguments: {tag: 2310, medicine: vaccine}}]
  - query: pour-on for 530
    calls: [{name: record_treatment, arguments: {tag: 530, medicine: fly_repellent}}]
  - query: put 30 ml of pour-on along 71's back
    calls: [{name: record_treatment, arguments: {tag: 71, medicine: fly_repellent, dose_ml: 30}}]
  - query: ran the pour-on over 868, twenty ml
    calls: [{name: record_treatment, arguments: {tag: 868, medicine: fly_repellent, dose_ml: 20}}]
  - query: I dipped 194 this morning
    calls: [{name: record_treatment, arguments: {tag: 194, medicine: fly_repellent}}]
  - query: 446 has been through the dip
    calls: [{name: record_treatment, arguments: {tag: 446, medicine: fly_repellent}}]
  - query: bolused 322
    calls: [{name: record_treatment, arguments: {tag: 322, medicine: mineral}}]
  - query: 59 got a cobalt bullet
    calls: [{name: record_treatment, arguments: {tag: 59, medicine: mineral}}]
  - query: a bolus down yow 714
    calls: [{name: record_treatment, arguments: {tag: 714, medicine: mineral}}]
  - query: 5 ml of selenium for 1308
    calls: [{name: record_treatment, arguments: {tag: 1308, medicine: mineral, dose_ml: 5}}]
  - query: gave 267 cobalt, ten ml
    calls: [{name: record_treatment, arguments: {tag: 267, medicine: mineral, dose_ml: 10}}]
  - query: note that 981 swallowed her bolus
    calls: [{name: record_treatment, arguments: {tag: 981, medicine: mineral}}]
  - query: 214 has scald
    calls: [{name: report_problem, arguments: {tag: 214, problem: lameness}}]
  - query: bad footrot on 77
    calls: [{name: report_problem, arguments: {tag: 77, problem: lameness}}]
  - query: yow 650 is hopping again
    calls: [{name: report_problem, arguments: {tag: 650, problem: lameness}}]
  - query: there's scald between the cleats on 1402
    calls: [{name: report_problem, arguments: {tag: 1402, problem: lameness}}]
  - query: 39 is grazing on her knees
    calls: [{name: report_problem, arguments: {tag: 39, problem: lameness}}]
  - query: tup 12 has gone lame
    calls: [{name: report_problem, arguments: {tag: 12, problem: lameness}}]
  - query: looks like shelly hoof on 508
    calls: [{name: report_problem, arguments: {tag: 508, problem: lameness}}]
  - query: 183 is struck
    calls: [{name: report_problem, arguments: {tag: 183, problem: flystrike}}]
  - query: found maggots on 926
    calls: [{name: report_problem, arguments: {tag: 926, problem: flystrike}}]
  - query: lamb 2117 is mawked round the tail
    calls: [{name: report_problem, arguments: {tag: 2117, problem: flystrike}}]
  - query: strike on the shoulder, number 345
    calls: [{name: report_problem, arguments: {tag: 345, problem: flystrike}}]
  - query: I think 760 has been struck, she keeps nibbling at herself
    calls: [{name: report_problem, arguments: {tag: 760, problem: flystrike}}]
  - query: mawks in 51's fleece
    calls: [{name: report_problem, arguments: {tag: 51, problem: flystrike}}]
  - query: 602 is scouring
    calls: [{name: report_problem, arguments: {tag: 602, problem: diarrhoea}}]
  - query: bad scour on lamb 2045
    calls: [{name: report_problem, arguments: {tag: 2045, problem: diarrhoea}}]
  - query: 438 has the skitters
    calls: [{name: report_problem, arguments: {tag: 438, problem: diarrhoea}}]
  - query: mucky back end on 129
    calls: [{name: report_problem, arguments: {tag: 129, problem: diarrhoea}}]
  - query: flag 873, skittering since yesterday
    calls: [{name: report_problem, arguments: {tag: 873, problem: diarrhoea}}]
  - query: 96 has a hard bag
    calls: [{name: report_problem, arguments: {tag: 96, problem: mastitis}}]
  - query: blue bag on 541
    calls: [{name: report_problem, arguments: {tag: 541, problem: mastitis}}]
  - query: yow 288's bag is hot and lumpy
    calls: [{name: report_problem, arguments: {tag: 288, problem: mastitis}}]
  - query: 1077 has lost a quarter
    calls: [{name: report_problem, arguments: {tag: 1077, problem: mastitis}}]
  - query: hot quarter on the left side, tag 463
    calls: [{name: report_problem, arguments: {tag: 463, problem: mastitis}}]
  - query: found 319 cast by the wall
    calls: [{name: report_problem, arguments: {tag: 319, problem: stuck_on_back}}]
  - query: 58 was couped again
    calls: [{name: report_problem, arguments: {tag: 58, problem: stuck_on_back}}]
  - query: rigged ewe in the ditch, 694
    calls: [{name: report_problem, arguments: {tag: 694, problem: stuck_on_back}}]
  - query: 807 is cast
    calls: [{name: report_problem, arguments: {tag: 807, problem: stuck_on_back}}]
  - query: report 152 as couped
    calls: [{name: report_problem, arguments: {tag: 152, problem: stuck_on_back}}]
  - query: gimmer 1236 got rigged overnight
    calls: [{name: report_problem, arguments: {tag: 1236, problem: stuck_on_back}}]
  - query: 404 is geld
    calls: [{name: record_scan, arguments: {tag: 404, result: not_pregnant}}]
  - query: scanned 62 empty
    calls: [{name: record_scan, arguments: {tag: 62, result: not_pregnant}}]
  - query: yeld, 719
    calls: [{name: record_scan, arguments: {tag: 719, result: not_pregnant}}]
  - query: 335 hasn't held to the tup
    calls: [{name: record_scan, arguments: {tag: 335, result: not_pregnant}}]
  - query: put 918 down as barren
    calls: [{name: record_scan, arguments: {tag: 918, result: not_pregnant}}]
  - query: another geld one, tag 1160
    calls: [{name: record_scan, arguments: {tag: 1160, result: not_pregnant}}]
  - query: gimmer 1044 came up yeld
    calls: [{name: record_scan, arguments: {tag: 1044, result: not_pregnant}}]
  - query: 246 is carrying one
    calls: [{name: record_scan, arguments: {tag: 246, result: single}}]
  - query: just the one in 583
    calls: [{name: record_scan, arguments: {tag: 583, result: single}}]
  - query: scanner says a single for 31
    calls: [{name: record_scan, arguments: {tag: 31, result: single}}]
  - query: 790 is in lamb with a single
    calls: [{name: record_scan, arguments: {tag: 790, result: single}}]
  - query: 127 is carrying a pair
    calls: [{name: record_scan, arguments: {tag: 127, result: twins}}]
  - query: two inside 655
    calls: [{name: record_scan, arguments: {tag: 655, result: twins}}]
  - query: yow 49 scanned for a double
    calls: [{name: record_scan, arguments: {tag: 49, result: twins}}]
  - query: a pair on the screen for 836
    calls: [{name: record_scan, arguments: {tag: 836, result: twins}}]
  - query: 372 in lamb with twins
    calls: [{name: record_scan, arguments: {tag: 372, result: twins}}]
  - query: three in 205
    calls: [{name: record_scan, arguments: {tag: 205, result: triplets}}]
  - query: she's carrying trips, number 964
    calls: [{name: record_scan, arguments: {tag: 964, result: triplets}}]
  - query: 517 scanned a three
    calls: [{name: record_scan, arguments: {tag: 517, result: triplets}}]
  - query: 83 is due trips
    calls: [{name: record_scan, arguments: {tag: 83, result: triplets}}]
  - query: 261 has dropped a pair
    calls: [{name: record_birth, arguments: {tag: 261, litter: twins}}]
  - query: pulled a big single out of 478
    calls: [{name: record_birth, arguments: {tag: 478, litter: single, assisted: true}}]
  - query: 90 lambed trips on her own
    calls: [{name: record_birth, arguments: {tag: 90, litter: triplets, assisted: false}}]
  - query: a double on the ground from 633
    calls: [{name: record_birth, arguments: {tag: 633, litter: twins}}]
  - query: had to go in for 142's twins
    calls: [{name: record_birth, arguments: {tag: 142, litter: twins, assisted: true}}]
  - query: yow 859 had a single, no bother
    calls: [{name: record_birth, arguments: {tag: 859, litter: single, assisted: false}}]
  - query: 325 has two at foot this morning
    calls: [{name: record_birth, arguments: {tag: 325, litter: twins}}]
  - query: drew three from 704, first one breech
    calls: [{name: record_birth, arguments: {tag: 704, litter: triplets, assisted: true}}]
  - query: gimmer 1189 dropped one by herself
    calls: [{name: record_birth, arguments: {tag: 1189, litter: single, assisted: false}}]
  - query: one tup lamb born to 56
    calls: [{name: record_birth, arguments: {tag: 56, litter: single}}]
  - query: 997 lambed a pair, needed the ropes
    calls: [{name: record_birth, arguments: {tag: 997, litter: twins, assisted: true}}]
  - query: trips just landed for 420
    calls: [{name: record_birth, arguments: {tag: 420, litter: triplets}}]
  - query: I pulled a pair from 168
    calls: [{name: record_birth, arguments: {tag: 168, litter: twins, assisted: true}}]
  - query: 545 spat out a double, never touched her
    calls: [{name: record_birth, arguments: {tag: 545, litter: twins, assisted: false}}]
  - query: ewe 23 has lambed three
    calls: [{name: record_birth, arguments: {tag: 23, litter: triplets}}]
  - query: a single at foot with 772
    calls: [{name: record_birth, arguments: {tag: 772, litter: single}}]
  - query: 386 had one with a leg back, I drew it
    calls: [{name: record_birth, arguments: {tag: 386, litter: single, assisted: true}}]
  - query: twins out of 611, no bother at all
    calls: [{name: record_birth, arguments: {tag: 611, litter: twins, assisted: false}}]
  - query: 1253 has dropped trips
    calls: [{name: record_birth, arguments: {tag: 1253, litter: triplets}}]
  - query: 448 handles a three
    calls: [{name: record_condition, arguments: {tag: 448, score: 3}}]
  - query: BCS 2.5 for 79
    calls: [{name: record_condition, arguments: {tag: 79, score: 2.5}}]
  - query: she's a two over the loin, tag 560
    calls: [{name: record_condition, arguments: {tag: 560, score: 2}}]
  - query: tup 9 is a good four
    calls: [{name: record_condition, arguments: {tag: 9, score: 4}}]
  - query: score 831 at three and a half
    calls: [{name: record_condition, arguments: {tag: 831, score: 3.5}}]
  - query: 196 is lean, call it 1.5
    calls: [{name: record_condition, arguments: {tag: 196, score: 1.5}}]
  - query: I'd put 1015 at a 3 on the back
    calls: [{name: record_condition, arguments: {tag: 1015, score: 3}}]
  - query: a 4 for 352
    calls: [{name: record_condition, arguments: {tag: 352, score: 4}}]
  - query: yow 687 handling two and a half
    calls: [{name: record_condition, arguments: {tag: 687, score: 2.5}}]
  - query: 274, BCS four
    calls: [{name: record_condition, arguments: {tag: 274, score: 4}}]
  - query: condition of 905 is 2
    calls: [{name: record_condition, arguments: {tag: 905, score: 2}}]
  - query: draft 118
    calls: [{name: mark_for_sale, arguments: {tag: 118, purpose: breeding}}]
  - query: 723 can go with the drafts
    calls: [{name: mark_for_sale, arguments: {tag: 723, purpose: breeding}}]
  - query: sell 467 as a draft ewe
    calls: [{name: mark_for_sale, arguments: {tag: 467, purpose: breeding}}]
  - query: gimmer 1302 is for the breeding sale
    calls: [{name: mark_for_sale, arguments: {tag: 1302, purpose: breeding}}]
  - query: put 85 in the ring as a replacement
    calls: [{name: mark_for_sale, arguments: {tag: 85, purpose: breeding}}]
  - query: 2140 goes as a store
    calls: [{name: mark_for_sale, arguments: {tag: 2140, purpose: fattening}}]
  - query: lamb 2263 is for the store sale
    calls: [{name: mark_for_sale, arguments: {tag: 2263, purpose: fattening}}]
  - query: add 2078 to the stores
    calls: [{name: mark_for_sale, arguments: {tag: 2078, purpose: fattening}}]
  - query: 2391 won't finish here, sell him store
    calls: [{name: mark_for_sale, arguments: {tag: 2391, purpose: fattening}}]
  - query: 2015 is fit to kill
    calls: [{name: mark_for_sale, arguments: {tag: 2015, purpose: slaughter}}]
  - query: 2186 is finished, book him in
    calls: [{name: mark_for_sale, arguments: {tag: 2186, purpose: slaughter}}]
  - query: send 2329 fat
    calls: [{name: mark_for_sale, arguments: {tag: 2329, purpose: slaughter}}]
  - query: list 2452 for the prime ring
    calls: [{name: mark_for_sale, arguments: {tag: 2452, purpose: slaughter}}]
  - query: 2207 can go deadweight
    calls: [{name: mark_for_sale, arguments: {tag: 2207, purpose: slaughter}}]
  - query: draw 2094 for the fat market
    calls: [{name: mark_for_sale, arguments: {tag: 2094, purpose: slaughter}}]
  - query: 534 is broken-mouthed, she goes
    calls: [{name: mark_for_sale, arguments: {tag: 534, purpose: cull}}]
  - query: cull 201
    calls: [{name: mark_for_sale, arguments: {tag: 201, purpose: cull}}]
  - query: put 648 down the road, no teeth left
    calls: [{name: mark_for_sale, arguments: {tag: 648, purpose: cull}}]
  - query: old 37 is one for the killers
    calls: [{name: mark_for_sale, arguments: {tag: 37, purpose: cull}}]
  - query: mark 892 as a broker
    calls: [{name: mark_for_sale, arguments: {tag: 892, purpose: cull}}]
  - query: tup 4 is going down the road
    calls: [{name: mark_for_sale, arguments: {tag: 4, purpose: cull}}]
  - query: shifted the yows to Long Acre
    calls: [{name: move_group, arguments: {group: ewes, field: Long Acre}}]
  - query: tups are away to Kirk Park
    calls: [{name: move_group, arguments: {group: rams, field: Kirk Park}}]
  - query: turned the gimmers out on High Fell
    calls: [{name: move_group, arguments: {group: young_ewes, field: High Fell}}]
  - query: cades into Orchard
    calls: [{name: move_group, arguments: {group: orphans, field: Orchard}}]
  - query: walked the shearlings from Mill Holm to Stony Bank
    calls: [{name: move_group, arguments: {group: young_ewes, field: Stony Bank}}]
  - query: lambs are on Beck Meadow now
    calls: [{name: move_group, arguments: {group: lambs, field: Beck Meadow}}]
  - query: put the pets in Well Close
    calls: [{name: move_group, arguments: {group: orphans, field: Well Close}}]
  - query: dogged the yows down to Low Ings
    calls: [{name: move_group, arguments: {group: ewes, field: Low Ings}}]
  - query: Thorn Garth has the tups as of today
    calls: [{name: move_group, arguments: {group: rams, field: Thorn Garth}}]
  - query: theaves have gone onto West Rigg
    calls: [{name: move_group, arguments: {group: young_ewes, field: West Rigg}}]
  - query: hoggs off Orchard and onto Turnip Piece
    calls: [{name: move_group, arguments: {group: lambs, field: Turnip Piece}}]
  - query: run the tips up to Crag End
    calls: [{name: move_group, arguments: {group: rams, field: Crag End}}]
  - query: we gathered the ewes into Home Croft
    calls: [{name: move_group, arguments: {group: ewes, field: Home Croft}}]
  - query: the bottle lambs went to Pump Paddock
    calls: [{name: move_group, arguments: {group: orphans, field: Pump Paddock}}]
  - query: shift the hoggs to Far Intake
    calls: [{name: move_group, arguments: {group: lambs, field: Far Intake}}]
  - query: gimmers to Rushy Bottom
    calls: [{name: move_group, arguments: {group: young_ewes, field: Rushy Bottom}}]
  - query: tally the yows
    calls: [{name: count_group, arguments: {group: ewes}}]
  - query: how many tups have we got
    calls: [{name: count_group, arguments: {group: rams}}]
  - query: what's the head count on the gimmers
    calls: [{name: count_group, arguments: {group: young_ewes}}]
  - query: how many cades are on the bottle
    calls: [{name: count_group, arguments: {group: orphans}}]
  - query: give me a tally of hoggs
    calls: [{name: count_group, arguments: {group: lambs}}]
  - query: number of shearlings on the books
    calls: [{name: count_group, arguments: {group: young_ewes}}]
  - query: how many pets this year
    calls: [{name: count_group, arguments: {group: orphans}}]
  - query: what are we running for theaves, numbers wise
    calls: [{name: count_group, arguments: {group: young_ewes}}]
  - query: count the tips
    calls: [{name: count_group, arguments: {group: rams}}]
  - query: how many head of ewes
    calls: [{name: count_group, arguments: {group: ewes}}]
  - query: drenched 140 and bolused 141
    kind: several
    calls:
      - {name: record_treatment, arguments: {tag: 140, medicine: wormer}}
      - {name: record_treatment, arguments: {tag: 141, medicine: mineral}}
  - query: 366 has scald so I gave her 5 ml of oxytet
    kind: several
    calls:
      - {name: report_problem, arguments: {tag: 366, problem: lameness}}
      - {name: record_treatment, arguments: {tag: 366, medicine: antibiotic, dose_ml: 5}}
  - query: 702 is geld and 703 is carrying a pair
    kind: several
    calls:
      - {name: record_scan, arguments: {tag: 702, result: not_pregnant}}
      - {name: record_scan, arguments: {tag: 703, result: twins}}
  - query: shift the tups to Long Acre and tally the gimmers
    kind: several
    calls:
      - {name: move_group, arguments: {group: rams, field: Long Acre}}
      - {name: count_group, arguments: {group: young_ewes}}
  - query: 255 has a hard bag, cull her
    kind: several
    calls:
      - {name: report_problem, arguments: {tag: 255, problem: mastitis}}
      - {name: mark_for_sale, arguments: {tag: 255, purpose: cull}}
  - query: drench for 480 and 492
    kind: several
    calls:
      - {name: record_treatment, arguments: {tag: 480, medicine: wormer}}
      - {name: record_treatment, arguments: {tag: 492, medicine: wormer}}
  - query: 2033 is scouring and 2061 is struck
    kind: several
    calls:
      - {name: report_problem, arguments: {tag: 2033, problem: diarrhoea}}
      - {name: report_problem, arguments: {tag: 2061, problem: flystrike}}
  - query: 578 handles a two, gave her a bolus
    kind: several
    calls:
      - {name: record_condition, arguments: {tag: 578, score: 2}}
      - {name: record_treatment, arguments: {tag: 578, medicine: mineral}}
  - query: 2250 goes fat, 2251 goes store
    kind: several
    calls:
      - {name: mark_for_sale, arguments: {tag: 2250, purpose: slaughter}}
      - {name: mark_for_sale, arguments: {tag: 2251, purpose: fattening}}
  - query: pulled twins from 813, then jagged her with pen and strep
    kind: several
    calls:
      - {name: record_birth, arguments: {tag: 813, litter: twins, assisted: true}}
      - {name: record_treatment, arguments: {tag: 813, medicine: antibiotic}}
  - query: yows to Low Ings, hoggs to High Fell
    kind: several
    calls:
      - {name: move_group, arguments: {group: ewes, field: Low Ings}}
      - {name: move_group, arguments: {group: lambs, field: High Fell}}
  - query: 66 and 109 are both yeld
    kind: several
    calls:
      - {name: record_scan, arguments: {tag: 66, result: not_pregnant}}
      - {name: record_scan, arguments: {tag: 109, result: not_pregnant}}
  - query: make that 14 ml
    before: ["drenched 390, 10 ml"]
    kind: follow-up
    calls: [{name: record_treatment, arguments: {tag: 390, medicine: wormer, dose_ml: 14}}]
  - query: sorry, it was 527
    before: ["572 is lame"]
    kind: follow-up
    calls: [{name: report_problem, arguments: {tag: 527, problem: lameness}}]
  - query: same for 316
    before: ["vaccine for 315, 2 ml"]
    kind: follow-up
    calls: [{name: record_treatment, arguments: {tag: 316, medicine: vaccine, dose_ml: 2}}]
  - query: no, Kirk Park
    before: ["move the ewes to Mill Holm"]
    kind: follow-up
    calls: [{name: move_group, arguments: {group: ewes, field: Kirk Park}}]
  - query: and the tups?
    before: ["how many lambs are there"]
    kind: follow-up
    calls: [{name: count_group, arguments: {group: rams}}]
  - query: actually it's trips
    before: ["744 scanned with twins"]
    kind: follow-up
    calls: [{name: record_scan, arguments: {tag: 744, result: triplets}}]
  - query: tag 158
    before: ["record a wormer"]
    kind: follow-up
    calls: [{name: record_treatment, arguments: {tag: 158, medicine: wormer}}]
  - query: 921 is couped
    before: ["count the ewes"]
    kind: follow-up
    calls: [{name: report_problem, arguments: {tag: 921, problem: stuck_on_back}}]
  - query: don't drench 425
    kind: negated
    calls: []
  - query: do not cull 73
    kind: negated
    calls: []
  - query: don't shift the tups to Crag End yet
    kind: negated
    calls: []
  - query: no need to bolus 610
    kind: negated
    calls: []
  - query: never mind sending 2120 fat
    kind: negated
    calls: []
  - query: drenched her, 12 ml
    kind: missing
    calls: []
  - query: one of them has scald
    kind: missing
    calls: []
  - query: shift the gimmers
    kind: missing
    calls: []
  - query: record a scan for 299
    kind: missing
    calls: []
  - query: put 840 on the market list
    kind: missing
    calls: []
  - query: drenched 187 with 120 ml
    kind: invalid
    calls: []
  - query: condition score 7 for 454
    kind: invalid
    calls: []
  - query: what did stores make at the mart last week
    kind: unserved
    calls: []
  - query: order more drench
    kind: unserved
    calls: []
  - query: ring the knacker man
    kind: unserved
    calls: []
  - query: what causes scald
    kind: unserved
    calls: []
  - query: the quad needs diesel
    kind: unserved
    calls: []
  - query: when do the tups go in
    kind: unserved
    calls: []
  - query: book the shearers for 14 June
    kind: unserved
    calls: []
  - query: that'll do, Fly, lie down
    kind: unserved
    calls: []
  - query: the wall's down in Long Acre
    kind: unserved
    calls: []
  - query: is it going to snow tonight
    kind: unserved
    calls: []
  - query: the lambs need counting, how many is it
    calls: [{name: count_group, arguments: {group: lambs}}]
