# Worded apart from train.yaml, and never trained or calibrated on. Model-written and model-labelled.
tools: tools.yaml
cases:
  - query: that's 528 drenched
    calls: [{name: record_treatment, arguments: {tag: 528, medicine: wormer}}]
  - query: she's had nine ml of white drench, number 163
    calls: [{name: record_treatment, arguments: {tag: 163, medicine: wormer, dose_ml: 9}}]
  - query: can you log a worm dose against 749
    calls: [{name: record_treatment, arguments: {tag: 749, medicine: wormer}}]
  - query: hogg 2288, yellow drench, 6 ml
    calls: [{name: record_treatment, arguments: {tag: 2288, medicine: wormer, dose_ml: 6}}]
  - query: stuck 6 ml of pen and strep in 204
    calls: [{name: record_treatment, arguments: {tag: 204, medicine: antibiotic, dose_ml: 6}}]
  - query: oxytet went into 937 at dinner time
    calls: [{name: record_treatment, arguments: {tag: 937, medicine: antibiotic}}]
  - query: tup 15 is on long-acting, eight ml
    calls: [{name: record_treatment, arguments: {tag: 15, medicine: antibiotic, dose_ml: 8}}]
  - query: 1119 is up to date with her booster as of now
    calls: [{name: record_treatment, arguments: {tag: 1119, medicine: vaccine}}]
  - query: did the clostridial on 382, 2 ml
    calls: [{name: record_treatment, arguments: {tag: 382, medicine: vaccine, dose_ml: 2}}]
  - query: orf scratch for 2406
    calls: [{name: record_treatment, arguments: {tag: 2406, medicine: vaccine}}]
  - query: forty ml pour-on, 675
    calls: [{name: record_treatment, arguments: {tag: 675, medicine: fly_repellent, dose_ml: 40}}]
  - query: 93 is dipped
    calls: [{name: record_treatment, arguments: {tag: 93, medicine: fly_repellent}}]
  - query: treated yow 821 with pour-on
    calls: [{name: record_treatment, arguments: {tag: 821, medicine: fly_repellent}}]
  - query: got a bolus into 456 at last
    calls: [{name: record_treatment, arguments: {tag: 456, medicine: mineral}}]
  - query: selenium and cobalt for 1274
    calls: [{name: record_treatment, arguments: {tag: 1274, medicine: mineral}}]
  - query: 610's been bolused
    calls: [{name: record_treatment, arguments: {tag: 610, medicine: mineral}}]
  - query: touch of scald on 347's front foot
    calls: [{name: report_problem, arguments: {tag: 347, problem: lameness}}]
  - query: that's footrot, 1063
    calls: [{name: report_problem, arguments: {tag: 1063, problem: lameness}}]
  - query: I saw 28 hopping along the top wall
    calls: [{name: report_problem, arguments: {tag: 28, problem: lameness}}]
  - query: we've got a struck one, 715
    calls: [{name: report_problem, arguments: {tag: 715, problem: flystrike}}]
  - query: 2172 is crawling with mawks
    calls: [{name: report_problem, arguments: {tag: 2172, problem: flystrike}}]
  - query: maggots have got into tup 8
    calls: [{name: report_problem, arguments: {tag: 8, problem: flystrike}}]
  - query: hogg 2359 has started scouring badly
    calls: [{name: report_problem, arguments: {tag: 2359, problem: diarrhoea}}]
  - query: skitters again for 490
    calls: [{name: report_problem, arguments: {tag: 490, problem: diarrhoea}}]
  - query: 136 is very mucky behind
    calls: [{name: report_problem, arguments: {tag: 136, problem: diarrhoea}}]
  - query: the bag on 884 has gone hard
    calls: [{name: report_problem, arguments: {tag: 884, problem: mastitis}}]
  - query: I reckon 251 is starting with blue bag
    calls: [{name: report_problem, arguments: {tag: 251, problem: mastitis}}]
  - query: one quarter's swollen on 569
    calls: [{name: report_problem, arguments: {tag: 569, problem: mastitis}}]
  - query: came across 1341 couped in a furrow
    calls: [{name: report_problem, arguments: {tag: 1341, problem: stuck_on_back}}]
  - query: yow 47 got herself cast
    calls: [{name: report_problem, arguments: {tag: 47, problem: stuck_on_back}}]
  - query: that's twice 623 has been rigged
    calls: [{name: report_problem, arguments: {tag: 623, problem: stuck_on_back}}]
  - query: nothing in 298, she's geld
    calls: [{name: record_scan, arguments: {tag: 298, result: not_pregnant}}]
  - query: next one's 1107, yeld
    calls: [{name: record_scan, arguments: {tag: 1107, result: not_pregnant}}]
  - query: 755 is an empty
    calls: [{name: record_scan, arguments: {tag: 755, result: not_pregnant}}]
  - query: barren again, old 34
    calls: [{name: record_scan, arguments: {tag: 34, result: not_pregnant}}]
  - query: he says 481 is only carrying a single
    calls: [{name: record_scan, arguments: {tag: 481, result: single}}]
  - query: one inside gimmer 1228
    calls: [{name: record_scan, arguments: {tag: 1228, result: single}}]
  - query: in lamb with a pair, 606
    calls: [{name: record_scan, arguments: {tag: 606, result: twins}}]
  - query: a double showing on the scanner for 173
    calls: [{name: record_scan, arguments: {tag: 173, result: twins}}]
  - query: 942 is due two
    calls: [{name: record_scan, arguments: {tag: 942, result: twins}}]
  - query: trips on the screen, that's 359
    calls: [{name: record_scan, arguments: {tag: 359, result: triplets}}]
  - query: 70 is carrying three again
    calls: [{name: record_scan, arguments: {tag: 70, result: triplets}}]
  - query: came out to find 514 with a pair at foot
    calls: [{name: record_birth, arguments: {tag: 514, litter: twins}}]
  - query: 227 dropped a single in the night
    calls: [{name: record_birth, arguments: {tag: 227, litter: single}}]
  - query: we pulled trips out of 866
    calls: [{name: record_birth, arguments: {tag: 866, litter: triplets, assisted: true}}]
  - query: a pair for 1132 and she did it on her own
    calls: [{name: record_birth, arguments: {tag: 1132, litter: twins, assisted: false}}]
  - query: roped a huge single from 395
    calls: [{name: record_birth, arguments: {tag: 395, litter: single, assisted: true}}]
  - query: "lambed: 741, a double"
    calls: [{name: record_birth, arguments: {tag: 741, litter: twins}}]
  - query: no bother for 108, three on the ground
    calls: [{name: record_birth, arguments: {tag: 108, litter: triplets, assisted: false}}]
  - query: gimmer 1290 needed her one lamb drawn
    calls: [{name: record_birth, arguments: {tag: 1290, litter: single, assisted: true}}]
  - query: 662 has just had trips
    calls: [{name: record_birth, arguments: {tag: 662, litter: triplets}}]
  - query: 53 lambed two all by herself
    calls: [{name: record_birth, arguments: {tag: 53, litter: twins, assisted: false}}]
  - query: feels like a two and a half, 737
    calls: [{name: record_condition, arguments: {tag: 737, score: 2.5}}]
  - query: 319 handles about a four
    calls: [{name: record_condition, arguments: {tag: 319, score: 4}}]
  - query: give tup 11 a BCS of 3.5
    calls: [{name: record_condition, arguments: {tag: 11, score: 3.5}}]
  - query: over the loin 1086 is a three
    calls: [{name: record_condition, arguments: {tag: 1086, score: 3}}]
  - query: she's thin, 472, barely a 2
    calls: [{name: record_condition, arguments: {tag: 472, score: 2}}]
  - query: BCS on 598 is 3
    calls: [{name: record_condition, arguments: {tag: 598, score: 3}}]
  - query: put a 1.5 against 144 for condition
    calls: [{name: record_condition, arguments: {tag: 144, score: 1.5}}]
  - query: 209 is one for the draft sale
    calls: [{name: mark_for_sale, arguments: {tag: 209, purpose: breeding}}]
  - query: we'll draft yow 853 this back end
    calls: [{name: mark_for_sale, arguments: {tag: 853, purpose: breeding}}]
  - query: 1315 would sell well as a replacement, list her
    calls: [{name: mark_for_sale, arguments: {tag: 1315, purpose: breeding}}]
  - query: stick 2168 in with the stores
    calls: [{name: mark_for_sale, arguments: {tag: 2168, purpose: fattening}}]
  - query: store ring for 2437
    calls: [{name: mark_for_sale, arguments: {tag: 2437, purpose: fattening}}]
  - query: hogg 2052 is to be sold store
    calls: [{name: mark_for_sale, arguments: {tag: 2052, purpose: fattening}}]
  - query: 2274 is prime, get him on the list
    calls: [{name: mark_for_sale, arguments: {tag: 2274, purpose: slaughter}}]
  - query: that one's fit to kill, 2101
    calls: [{name: mark_for_sale, arguments: {tag: 2101, purpose: slaughter}}]
  - query: 2383 is ready to go fat
    calls: [{name: mark_for_sale, arguments: {tag: 2383, purpose: slaughter}}]
  - query: deadweight for 2226
    calls: [{name: mark_for_sale, arguments: {tag: 2226, purpose: slaughter}}]
  - query: 424 is a broker, get rid
    calls: [{name: mark_for_sale, arguments: {tag: 424, purpose: cull}}]
  - query: down the road with 679
    calls: [{name: mark_for_sale, arguments: {tag: 679, purpose: cull}}]
  - query: add 61 to the culls
    calls: [{name: mark_for_sale, arguments: {tag: 61, purpose: cull}}]
  - query: I've let the tups into Broad Lea
    calls: [{name: move_group, arguments: {group: rams, field: Broad Lea}}]
  - query: the yows came off High Fell onto Nether Holm
    calls: [{name: move_group, arguments: {group: ewes, field: Nether Holm}}]
  - query: gimmers are grazing Hag Wood from today
    calls: [{name: move_group, arguments: {group: young_ewes, field: Hag Wood}}]
  - query: carried the cades over to Calf Garth
    calls: [{name: move_group, arguments: {group: orphans, field: Calf Garth}}]
  - query: Sandy Flatt is where the hoggs are now
    calls: [{name: move_group, arguments: {group: lambs, field: Sandy Flatt}}]
  - query: took the theaves across to Gallow Hill
    calls: [{name: move_group, arguments: {group: young_ewes, field: Gallow Hill}}]
  - query: pets turned out in Little Close
    calls: [{name: move_group, arguments: {group: orphans, field: Little Close}}]
  - query: shearlings shifted, they're in Ox Pasture
    calls: [{name: move_group, arguments: {group: young_ewes, field: Ox Pasture}}]
  - query: tips back to Kirk Park
    calls: [{name: move_group, arguments: {group: rams, field: Kirk Park}}]
  - query: drove the lambs up to Moor Side
    calls: [{name: move_group, arguments: {group: lambs, field: Moor Side}}]
  - query: what's the tally for tups
    calls: [{name: count_group, arguments: {group: rams}}]
  - query: how many gimmers does the book say
    calls: [{name: count_group, arguments: {group: young_ewes}}]
  - query: total yows please
    calls: [{name: count_group, arguments: {group: ewes}}]
  - query: remind me how many cades there are
    calls: [{name: count_group, arguments: {group: orphans}}]
  - query: hoggs, head count
    calls: [{name: count_group, arguments: {group: lambs}}]
  - query: have we still got many theaves, what's the number
    calls: [{name: count_group, arguments: {group: young_ewes}}]
  - query: 811 was struck so she's had the pour-on
    kind: several
    calls:
      - {name: report_problem, arguments: {tag: 811, problem: flystrike}}
      - {name: record_treatment, arguments: {tag: 811, medicine: fly_repellent}}
  - query: a pair in 232 and 240 is yeld
    kind: several
    calls:
      - {name: record_scan, arguments: {tag: 232, result: twins}}
      - {name: record_scan, arguments: {tag: 240, result: not_pregnant}}
  - query: boosters for 705 and 716
    kind: several
    calls:
      - {name: record_treatment, arguments: {tag: 705, medicine: vaccine}}
      - {name: record_treatment, arguments: {tag: 716, medicine: vaccine}}
  - query: 147 is geld, put her down the road
    kind: several
    calls:
      - {name: record_scan, arguments: {tag: 147, result: not_pregnant}}
      - {name: mark_for_sale, arguments: {tag: 147, purpose: cull}}
  - query: cades are in Orchard now, and how many tups are there
    kind: several
    calls:
      - {name: move_group, arguments: {group: orphans, field: Orchard}}
      - {name: count_group, arguments: {group: rams}}
  - query: 2309 has the skitters, drenched him with 7 ml
    kind: several
    calls:
      - {name: report_problem, arguments: {tag: 2309, problem: diarrhoea}}
      - {name: record_treatment, arguments: {tag: 2309, medicine: wormer, dose_ml: 7}}
  - query: 989 is cast and 430 is hopping
    kind: several
    calls:
      - {name: report_problem, arguments: {tag: 989, problem: stuck_on_back}}
      - {name: report_problem, arguments: {tag: 430, problem: lameness}}
  - query: draft 552, she handles a three
    kind: several
    calls:
      - {name: mark_for_sale, arguments: {tag: 552, purpose: breeding}}
      - {name: record_condition, arguments: {tag: 552, score: 3}}
  - query: it was 6 ml, not 4
    before: ["antibiotic for 813, 4 ml"]
    kind: follow-up
    calls: [{name: record_treatment, arguments: {tag: 813, medicine: antibiotic, dose_ml: 6}}]
  - query: I misread the tag, 368
    before: ["863 has mastitis"]
    kind: follow-up
    calls: [{name: report_problem, arguments: {tag: 368, problem: mastitis}}]
  - query: what about gimmers
    before: ["count the rams"]
    kind: follow-up
    calls: [{name: count_group, arguments: {group: young_ewes}}]
  - query: I meant Broad Lea
    before: ["move the lambs to Long Acre"]
    kind: follow-up
    calls: [{name: move_group, arguments: {group: lambs, field: Broad Lea}}]
  - query: bolus for 277
    before: ["how many ewes are there"]
    kind: follow-up
    calls: [{name: record_treatment, arguments: {tag: 277, medicine: mineral}}]
  - query: don't put 520 with the drafts
    kind: negated
    calls: []
  - query: I don't want 191 dipped
    kind: negated
    calls: []
  - query: do not turn the yows out on West Rigg
    kind: negated
    calls: []
  - query: don't log that booster for 44
    kind: negated
    calls: []
  - query: this one's been bolused
    kind: missing
    calls: []
  - query: there's a yow cast somewhere
    kind: missing
    calls: []
  - query: the tups have been shifted
    kind: missing
    calls: []
  - query: 638 has lambed
    kind: missing
    calls: []
  - query: 200 ml of pour-on for 302
    kind: invalid
    calls: []
  - query: BCS 9 on 765
    kind: invalid
    calls: []
  - query: how much is a drum of pour-on these days
    kind: unserved
    calls: []
  - query: text the vet about Thursday
    kind: unserved
    calls: []
  - query: we're down to 20 bales of hay
    kind: unserved
    calls: []
  - query: why do ewes get cast
    kind: unserved
    calls: []
  - query: the trough in Kirk Park is frozen
    kind: unserved
    calls: []
  - query: what time does the mart start
    kind: unserved
    calls: []
  - query: away to me, Moss
    kind: unserved
    calls: []
  - query: remind me to buy raddle
    kind: unserved
    calls: []
  - query: 8 ml of cobalt went down 2147
    calls: [{name: record_treatment, arguments: {tag: 2147, medicine: mineral, dose_ml: 8}}]
