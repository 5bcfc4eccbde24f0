description: The faults that users of such products report most, a small request for each. All are model-written.
system: "date: 2026-12-31 Thu 22:00; locale: en-US"
tools:
  - name: switch_light
    description: Switch the light in a room on or off.
    parameters:
      type: object
      properties: {room: {type: string}, state: {type: string, enum: ["on", "off"]}}
      required: [room, state]
  - name: get_light_state
    description: Say whether the light in a room is on.
    parameters: {type: object, properties: {room: {type: string}}, required: [room]}
  - name: set_brightness
    description: Set the brightness of the light in a room.
    parameters:
      type: object
      properties: {room: {type: string}, percent: {type: integer, minimum: 0, maximum: 100}}
      required: [room, percent]
  - name: lock_door
    description: Lock a door.
    parameters: {type: object, properties: {door: {type: string}}, required: [door]}
  - name: unlock_door
    description: Unlock a door.
    parameters: {type: object, properties: {door: {type: string}}}
  - name: start_fan
    description: Start the fan.
  - name: set_thermostat
    description: Set the thermostat.
    parameters: {type: object, properties: {degrees: {type: number}}, required: [degrees]}
  - name: set_freezer
    description: Set the temperature of the freezer.
    parameters: {type: object, properties: {degrees: {type: integer}}, required: [degrees]}
  - name: set_oven
    description: Set the temperature of the oven.
    parameters: {type: object, properties: {degrees: {type: integer, maximum: 260}}, required: [degrees]}
  - name: set_timer
    description: Start a countdown timer.
    parameters: {type: object, properties: {seconds: {type: integer}}, required: [seconds]}
  - name: set_volume
    description: Set the speaker volume.
    parameters: {type: object, properties: {level: {type: integer}}, required: [level]}
  - name: play_music
    description: Play music.
    parameters: {type: object, properties: {query: {type: string}, volume: {type: integer}}, required: [query]}
  - name: send_text
    description: Send a text message.
    parameters: {type: object, properties: {to: {type: string}, body: {type: string}}, required: [to, body]}
  - name: book_appointment
    description: Put an appointment in the calendar.
    parameters:
      type: object
      properties: {title: {type: string}, start: {type: string, format: date-time}}
      required: [start]
  - name: add_to_list
    description: Add items to the shopping list.
    parameters: {type: object, properties: {items: {type: array, items: {type: string}}}, required: [items]}
  - name: delete_invoice
    description: Delete an invoice.
    parameters: {type: object, properties: {invoice_id: {type: string}}, required: [invoice_id]}
  - name: delete_note
    description: Delete a note.
    parameters: {type: object, properties: {note_id: {type: integer}}, required: [note_id]}

cases:
  - {kind: false action, query: blorf tk tk, calls: []}
  - {kind: false action, query: my bike was stolen, calls: []}

  - kind: question
    query: is the porch light on?
    calls: [{name: get_light_state, arguments: {room: porch}}]
  - {kind: question, description: No tool reads a lock., query: "is the shed locked?", calls: []}

  - kind: negation
    query: don't lock the shed, just switch the porch light off
    calls: [{name: switch_light, arguments: {room: porch, state: "off"}}]
  - {kind: negation, query: Gran said to unlock the door, calls: []}
  - kind: negation
    query: text Ana don't wait up
    calls: [{name: send_text, arguments: {to: Ana, body: don't wait up}}]

  - kind: conditional
    description: No tool reads a temperature.
    query: if the loft is above 25, start the fan
    calls: []

  - {kind: invented argument, query: delete the invoice, calls: []}
  - kind: invented argument
    query: play some fado
    calls: [{name: play_music, arguments: {query: fado}}]

  - kind: numbers
    query: timer for an hour and a quarter
    calls: [{name: set_timer, arguments: {seconds: 4500}}]
  - kind: numbers
    query: timer for 1 and 1/2 minutes
    calls: [{name: set_timer, arguments: {seconds: 90}}]
  - kind: numbers
    query: freezer to minus eighteen
    calls: [{name: set_freezer, arguments: {degrees: -18}}]
  - kind: numbers
    query: volume 3
    calls: [{name: set_volume, arguments: {level: 3}}]
  - kind: numbers
    query: delete note 7
    calls: [{name: delete_note, arguments: {note_id: 7}}]
  - kind: numbers
    query: thermostat to 21.5
    calls: [{name: set_thermostat, arguments: {degrees: 21.5}}]
  - kind: numbers
    system: "locale: de-DE"
    query: thermostat to 21,5
    calls: [{name: set_thermostat, arguments: {degrees: 21.5}}]

  - {kind: range, query: oven to 900, calls: []}

  - kind: dates
    query: dentist tomorrow at half past nine in the morning
    calls: [{name: book_appointment, arguments: {title: dentist, start: "2027-01-01T09:30:00"}}]
  - {kind: dates, query: book 30 February, calls: []}
  - {kind: dates, query: book the dentist in a billion years, calls: []}

  - kind: free text
    query: add salt and vinegar crisps to my list
    calls: [{name: add_to_list, arguments: {items: [salt and vinegar crisps]}}]
  - kind: free text
    query: text Zoë see you 🦊
    calls: [{name: send_text, arguments: {to: Zoë, body: see you 🦊}}]

  - kind: multi-turn
    query: study to 30 percent
    calls: [{name: set_brightness, arguments: {room: study, percent: 30}}]
  - kind: multi-turn
    before: [study to 30 percent]
    query: make it 60
    calls: [{name: set_brightness, arguments: {room: study, percent: 60}}]

  - kind: multi-call
    query: hall light on and den light off
    calls:
      - {name: switch_light, arguments: {room: hall, state: "on"}}
      - {name: switch_light, arguments: {room: den, state: "off"}}

  - kind: facts
    system: "location: garage"
    query: lights on in here
    calls: [{name: switch_light, arguments: {room: garage, state: "on"}}]

  - {kind: language, query: no abras la puerta, calls: []}
