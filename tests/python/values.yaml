# A parameter, and what each text gives for it. ‹ is the pointer (the start, if there is none), and « is where another
# argument is read. Today is Tuesday 9 March 2027, 14:30, unless a group has a `date`. A group may name its `tool`.

# Numbers
- name: count
  schema: {type: integer}
  cases:
    "twenty-three": 23
    "a hundred and five": 105
    "two million three hundred thousand and five": 2300005
    "4 thousand 3 hundred": 4300
    "half a dozen": 6
    "2k": 2000
    "1,250,000": 1250000
    "1 234 567": 1234567
    "minus eighteen": -18
    "plus 3": 3
    "twenty-first": 21
    "room ‹two oh four": 204
    "12.0": 12
    "12.5": INVALID
    "9007199254740993": 9007199254740993
    "99999999999999999999": INVALID
    "a few": NONE
    "three six-sided dice": 3
    "2 500 ml bottles": 2
    "20 M&Ms": 20
    "n=‹20 K=900": 20
    "pages 10-‹15": 15
    "[1,‹2,3]": 2
    "«120/‹80": 80
    "cue point ‹twelve": 12
    "compounded ‹quarterly": 4
    "5'10\"": AMBIGUOUS
    "ninty-nine": 99
    "four hundered": 400
    "a baker's dozen": 13
    "line them up in ‹threes": 3
    "two four-seaters": 2
    "the previous ‹eight quarters": 8
    "a ‹fifth-degree fit": 5
    "‹4 and half of the rest": 4
    "lunch at ‹1pm": NONE
    "lunch at 1:‹15 pm": NONE
    "lunch on May ‹6": NONE
    "lunch on 6 May for ‹3": 3
    "tune to ‹810 AM": 810
- name: x
  schema: {type: number}
  cases:
    "two point seven five": 2.75
    "slow it to ‹point eight": 0.8
    "one hundred and three quarters": 100.75
    "1 1/2": 1.5
    "¾": 0.75
    "one over four": 0.25
    "3 million and a quarter": 3250000
    "1.6 x 10^-19": 1.6e-19
    "2^10": 1024
    "‹2^«10": 2
    "0.5M": 0.5
    "10 - ‹4": 4
    "2x^2 + 7x - ‹4": -4
    "1.2.3": NONE
    "1,5": AMBIGUOUS
- name: x
  schema: {type: number}
  locale: de-DE
  cases: {"21,5": 21.5, "1.500": 1500, "21.5": 21.5}
- name: min_rating
  schema: {type: number}
  cases: {"4/5": 4, "four and a half stars": 4.5}
- name: longitude
  schema: {type: number, description: In decimal degrees}
  cases: {"122.42° W": -122.42, "2.35 E": 2.35}

# Money
- name: amount
  schema: {type: number}
  cases:
    "$1,250.75": 1250.75
    "€1.234,56": 1234.56
    "₹1,00,000": 100000
    "twenty dollars fifty": 20.5
    "99p": 0.99
    "a tenner": 10
    "$1.5k": 1500
    "twelve fifty": 12.5
    "one eighty": AMBIGUOUS
    "twelve twelve fifty": AMBIGUOUS
    "a ‹$ 300 million deal": 300000000
    "between ‹1 and 2 million": 1000000
    "between ‹500 and 2k": 500
- name: amount
  schema: {type: integer, description: In cents}
  cases: {"$12.50": 1250, "50 cents": 50}
- name: revenue
  schema: {type: number, description: In millions of dollars}
  cases: {"$2 billion": 2000, "5": 5}
- name: budget_m
  schema: {type: number}
  cases: {"$3 million": 3, "3m": 3}
- name: age
  schema: {type: number, description: In millions of years}
  cases: {"65 million years": 65}
- name: total_distance
  schema: {type: number}
  cases: {"800 m": 800}

# Shares
- name: rate
  schema: {type: number, description: Yearly interest as a decimal}
  cases: {"4.25%": 0.0425, "0.05": 0.05}
- name: rate
  schema: {type: number, description: "Yearly interest, e.g. 0.03 for 3%"}
  cases: {"5%": 0.05}
- name: rate
  schema: {type: number, description: "In percent, not as a decimal"}
  cases: {"5%": 5, "half a percent": 0.5}
- name: rate
  schema: {type: number, description: Yearly interest}
  cases: {"5%": 5}
- name: probability
  schema: {type: number}
  cases: {"30%": 0.3, "1 out of 4": 0.25}
- name: step
  schema: {type: number, description: Default 0.5}
  cases: {"2 mm": 2, "2 hours 15 minutes": AMBIGUOUS}
- name: brightness
  schema: {type: integer, minimum: 0, maximum: 100}
  cases: {"half": 50, "a third": 33, "full": 100, "900": 900}
- name: brightness
  schema: {type: integer, minimum: 0, maximum: 255}
  cases: {"50%": 128, "50": 50}
- name: volume
  schema: {type: integer, minimum: 0, maximum: 100}
  cases: {"sixty ‹sixty five": 65, "one fifty": 150, "flat out": 100, "«5 minutes and ‹half volume": 50}
- name: position
  schema: {type: integer, minimum: 0, maximum: 100}
  cases: {"shut the vent": 0, "wide open": 100, "fully closed": 0, "open it a crack": NONE}
- name: position
  schema: {type: integer, minimum: 0, maximum: 100, description: "0 is open, 100 is closed"}
  cases: {"shut the vent": 100, "all the way up": 0, "max": 100}
- name: radius
  schema: {type: integer, minimum: 0, maximum: 50}
  cases: {"somewhere ‹close": NONE}
- name: speed
  schema: {type: number, minimum: 0.25, maximum: 2}
  cases: {"normal": 1}

# Units
- name: height
  schema: {type: number, description: The height in metres}
  cases: {"180 cm": 1.8, "5 foot 10": 1.778, "12": 12, "3 kg": INVALID}
- name: radius
  schema: {type: number}
  cases: {"5 cm": 5, "3 km": 3, "2 kg 300 g": AMBIGUOUS}
- name: weight
  schema: {type: number, description: In kg unless imperial}
  cases: {"155 lb": 155}
- name: distance
  schema: {type: number, description: In miles or km}
  cases: {"5 km": 5}
- name: m2
  schema: {type: number, description: Second mass in kg}
  cases: {"500 g": 0.5}
- name: depth_mm
  schema: {type: number}
  cases: {"450 m2, ‹8 mm": 8, "6 mil": 6, "‹15 in and 10 out": 15, "2 in": 50.8}
- name: thickness
  schema: {type: number}
  cases: {"12 mil ply": 12}
- name: altitude_ft
  schema: {type: integer}
  cases: {"35k": 35000}
- name: distance_miles
  schema: {type: number}
  cases: {"a ‹10k": 6.214, "10k miles": 10000}
- name: radius_km
  schema: {type: integer}
  cases: {"5 miles": 8, "a mile": INVALID}
- name: area
  schema: {type: number, description: In square meters}
  cases: {"5000 cm^2": 0.5, "50 sq ft": 4.645, "2 meters squared": 2}
- name: volume_ml
  schema: {type: number}
  cases: {"half a litre": 500, "20 cm³": 20}
- name: speed
  schema: {type: number, description: In m/s}
  cases: {"72 km/hour": 20, "20 meters/second": 20, "60 mph": 26.82}
- name: acceleration
  schema: {type: number, description: In m/s^2}
  cases: {"9.8 meters per second squared": 9.8, "5 km/h": INVALID}
- name: density
  schema: {type: number, description: In kg/m^3}
  cases: {"1000 kg/m^3": 1000, "1 g/cm3": 1000, "5 g/hour": AMBIGUOUS}
- name: angle
  schema: {type: number, description: In radians}
  cases: {"90 degrees": 1.571}
- name: temp_c
  schema: {type: number}
  cases: {"70°F": 21.11, "20 degrees": 20, "5 below": -5}
- name: temperature
  schema: {type: number}
  cases: {"300K": 300, "70 F": 70}
- name: memory_mb
  schema: {type: integer}
  cases: {"2 GB": 2048}
- name: field
  schema: {type: number, description: In tesla}
  cases: {"40 mT": 0.04, "500 gauss": 0.05}
- name: moles
  schema: {type: number}
  cases: {"250 mmol": 0.25}
- name: molar_mass
  schema: {type: number}
  cases: {"44 grams": 44}
- name: systolic
  schema: {type: integer, description: In mmHg}
  cases: {"130/85": 130}
- name: days_in_year
  schema: {type: integer}
  cases: {"360 days": 360}
- name: load
  schema: {type: number, description: "Any quantity, e.g. kilograms"}
  cases: {"3 tonnes": 3}
- name: humidity_percent
  schema: {type: integer}
  cases: {"humidity ‹60 hours «4": 60, "60 hours": INVALID}

# A symbol at the end of a name
- name: span_m
  schema: {type: number}
  cases: {"450 cm": 4.5, "12 m": 12, "3 kg": 3}
- name: within_m
  schema: {type: integer}
  cases: {"2 km": 2000, "2 hours": 120}
- name: side_c
  schema: {type: number}
  cases: {"5 cm": 5}
- name: air_c
  schema: {type: number}
  cases: {"68 F": 20, "20 degrees": 20}
- name: load_kn
  schema: {type: number}
  cases: {"500 N": 0.5, "12 kN": 12}
- name: wind_kn
  schema: {type: integer}
  cases: {"23 mph": 20, "15 knots": 15}
- name: speed_ms
  schema: {type: number}
  cases: {"36 km/h": 10, "2 seconds": 2000}
- name: conc_mM
  schema: {type: number}
  cases: {"0.2 M": 200, "5 mM": 5}
- name: energy_kWh
  schema: {type: number}
  cases: {"7 kWh": 7, "500 Wh": 0.5}
- name: capacity_mAh
  schema: {type: integer}
  cases: {"3000 mAh": 3000}
- name: mB
  schema: {type: number}
  cases: {"4 kg": 4}
- name: power_mw
  schema: {type: number}
  cases: {"30 MW": 30, "500 kW": 0.5, "5 mW": 5}
- name: photon_ev
  schema: {type: number}
  cases: {"8 keV": 8000}
- name: seed_kg_ha
  schema: {type: number}
  cases: {"90 kg": 90}

# Rates
- name: calls_per_hour
  schema: {type: integer}
  cases: {"2 a minute": 120, "3 calls per minute": 180, "40 an hour": 40, "300 a day": AMBIGUOUS, "5 for a minute": 5}
- name: flow
  schema: {type: number, description: In litres per minute}
  cases: {"900 litres an hour": 15, "250 ml/s": 15, "8 litres": 8}
- name: salary
  schema: {type: number, description: Pay per year}
  cases: {"$4,000 a month": 48000, "$30 an hour": AMBIGUOUS}
- name: times_per_week
  schema: {type: integer}
  cases: {"twice a day": 14, "3 a week ago": 3}

# Lengths of time
- name: seconds
  schema: {type: integer}
  cases:
    "an hour and a quarter": 4500
    "1 and 1/2 minutes": 90
    "hour and a half": 5400
    "1h30": 5400
    "5m3s": 303
    "2:30": 150
    "twenty second timer": 20
    "5 to 10 minutes": 300
    "10 minutes 2 eggs": 600
    "a few minutes": NONE
    "a ‹3 minute one": 180
    "10 minutes and half of the dough": 600
    "10 minutes and a third of the dough": 600
    "a minute and a half of the song": 90
- name: minutes
  schema: {type: integer}
  cases:
    "90 seconds": INVALID
    "«2 hours ‹30 minutes": 30
    "12 patients an hour, ‹5 minutes apiece": 5
    "oven 2 for ‹an hour, 20 minutes": 80
    "«two and ‹a half hours": 30
    "run at ‹8:«30 a mile": 8
    "hourly": 60
- name: hours
  schema: {type: number}
  cases: {"level «3 hours ‹6": 6}
- name: weekend_min
  schema: {type: integer}
  cases: {"3 hours": 180}
- name: lock_after_min
  schema: {type: integer}
  cases: {"2 hours": 120}
- name: age_min
  schema: {type: integer}
  cases: {"18 years": 18}
- name: years
  schema: {type: integer}
  cases: {"24 months": 2, "18 months": INVALID, "30-year": 30}
- name: length
  schema: {type: string, format: duration}
  cases: {"an hour and a quarter": PT1H15M, "two weeks": P2W, "PT90M": PT90M, "45": NONE}

# Dates
- name: day
  schema: {type: string, format: date}
  cases:
    "tomorrow": "2027-03-10"
    "Friday": "2027-03-12"
    "Tuesday": "2027-03-16"
    "this Tuesday": "2027-03-09"
    "next Friday": "2027-03-19"
    "last Friday": "2027-03-05"
    "a week tomorrow": "2027-03-17"
    "in a fortnight": "2027-03-23"
    "the twenty-first of June": "2027-06-21"
    "Sept 3, 2024": "2024-09-03"
    "3 May 2026 $45.00": "2026-05-03"
    "3/4": "2028-03-04"
    "February 29": "2028-02-29"
    "end of next month": "2027-04-30"
    "first Monday in April": "2027-04-05"
    "Easter": "2027-03-28"
    "Friday before Christmas": "2027-12-24"
    "Friday 5 March": "2027-03-05"
    "Friday 25 chairs": "2027-03-12"
    "in April, on the ‹20th": "2027-04-20"
    "next week I need a cleaner on ‹Wednesday": "2027-03-17"
    "I may go on the ‹20th": "2027-03-20"
    "bay L8 ‹May 2 till May 4": "2027-05-02"
    "«Dec 28 to ‹Jan 3": "2028-01-03"
    "between ‹Jan 1 and «Dec 31, 2020": "2020-01-01"
    "what did I spend on ‹March 2": "2027-03-02"
    "who called on ‹Sunday": "2027-03-07"
    "cancel ‹Monday, I paid already": "2027-03-15"
    "The boiler was serviced last year. Send someone on ‹2 May": "2027-05-02"
    "I paid the plumber. He had come round on ‹2 March": "2027-03-02"
    "what did I pay Dr. Lee on ‹Friday": "2027-03-05"
    "Did I miss it? Put me down for ‹Friday": "2027-03-12"
    "I was ill. Put me down for ‹Friday": "2027-03-12"
    "we're abroad for three weeks and it has to go out on ‹March 15": "2027-03-15"
    "Last payment 40\nCollect on ‹Friday": "2027-03-12"
    "the Oral History Centre on ‹May 2": "2027-05-02"
    "back on «June 9, leaving ‹June 2": "2027-06-02"
    "home on «Sunday, out on ‹Thursday": "2027-03-11"
    "in on «Friday, out on ‹Monday": "2027-03-15"
    "starts «June 1 and ends ‹May 31": "2028-05-31"
    "yoga on «Saturday and a swim on ‹Thursday": "2027-03-11"
    "drop it off «Saturday and collect it ‹Thursday": "2027-03-18"
    "from ‹March 1 to «March 20": "2027-03-01"
    "from «March 1 to ‹March 20": "2027-03-20"
    "move it from «March 5 to ‹March 12": "2027-03-12"
    "‹May 4, 80 guests or so": "2027-05-04"
    "‹May 4, 80 at most": "2027-05-04"
    "Friday first thing": "2027-03-12"
    "wensday": "2027-03-10"
    "next week": AMBIGUOUS
    "Friday the 13th": AMBIGUOUS
    "30 February": INVALID
    "in a billion years": INVALID
- name: day
  schema: {type: string, format: date}
  locale: en-GB
  cases: {"3/4": "2027-04-03", "12/25/27": "2027-12-25"}
- name: start
  schema: {type: string, description: As YYYY-MM-DD}
  cases: {"March 5th, 2023": "2023-03-05"}
- name: year
  schema: {type: integer}
  cases: {"last year": 2026, "nineteen eighty four": 1984, "1990s": 1990, "in ‹1995 dollars": 1995}
- name: day
  tool: search_photos
  schema: {type: string, format: date}
  cases: {"February 6": "2027-02-06", "«February 6 to ‹April 2": "2027-04-02", "June 6": "2027-06-06"}
- name: day
  tool: search_flights
  schema: {type: string, format: date}
  cases: {"February 6": "2028-02-06", "‹March 1 to «March 20": "2028-03-01"}
- name: due
  schema: {type: string, format: date}
  cases: {"I paid half and the rest is for ‹April 4": "2027-04-04", "it was due on ‹March 1": "2027-03-01"}

# Times
- name: at
  schema: {type: string, format: time}
  cases:
    "7.30pm": "19:30:00"
    "0730": "07:30:00"
    "12:30 am": "00:30:00"
    "quarter to midnight": "23:45:00"
    "twenty-five to seven in the morning": "06:35:00"
    "in 20 minutes": "14:50:00"
    "an hour before noon": "11:00:00"
    "meet at ‹5": "17:00:00"
    "alarm for ‹5": "05:00:00"
    "get me out of bed at ‹half six": "06:30:00"
    "dinner at ‹8": "20:00:00"
    "‹9 to «11pm": "21:00:00"
    "from «10 to ‹2": "14:00:00"
    "quiet until ‹6, starting at «11pm": "06:00:00"
    "25:00": INVALID
    "this evening": NONE
- name: at
  schema: {type: string, description: "As HH:MM"}
  cases: {"7pm": "19:00"}
- name: at
  tool: cancel_alarm
  schema: {type: string, format: time}
  cases: {"drop the ‹6:15": "06:15:00", "the ‹6:15 for dinner": "18:15:00"}
- name: wake_time
  schema: {type: string, format: time}
  cases: {"bed at «11pm, up at ‹6": "06:00:00"}
- name: bedtime
  schema: {type: string, format: time}
  cases: {"‹11, and wake me at «7": "23:00:00"}
- name: duration
  schema: {type: string, description: "As HH:MM"}
  cases: {"1:30": NONE}
- name: hour
  schema: {type: integer}
  cases: {"7:30 pm": 19, "quarter to seven am": 6}
- name: minute
  schema: {type: integer}
  cases: {"«7:‹30": 30, "quarter to seven": 45, "skip to ‹3:«40": 3}
- name: mm
  schema: {type: integer, minimum: 0, maximum: 59}
  cases: {"«21.‹45": 45}
- name: start
  schema: {type: string, format: date-time}
  cases:
    "9am": "2027-03-10T09:00:00"
    "3pm": "2027-03-09T15:00:00"
    "tonight at 1": "2027-03-10T01:00:00"
    "this time tomorrow": "2027-03-10T14:30:00"
    "tomorrow at 5 remind me": "2027-03-10T17:00:00"
    "on Friday book me in at ‹half past two": "2027-03-12T14:30:00"
    "«Friday 10pm to ‹2am": "2027-03-13T02:00:00"
    "2023-03-05T10:00:00Z": "2023-03-05T10:00:00Z"
    "tomorrow": NONE
    "tomorrow at 10 Mill Road": NONE
    "30 February at 3pm": INVALID
- name: start
  schema: {type: string, format: date-time}
  date: 2026-12-31 Thu 22:00
  cases: {"tomorrow at half past nine in the morning": "2027-01-01T09:30:00", "in 3 hours": "2027-01-01T01:00:00"}
