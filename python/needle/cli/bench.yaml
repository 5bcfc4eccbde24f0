# The workload of `needle bench`. Model-written and model-labelled.
name: bench
system: "date: 2027-03-09 Tue 14:30; locale: en-US"
tools:
  - name: set_brightness
    description: Dim or brighten the lights in a room.
    parameters:
      type: object
      properties: {room: {type: string}, percent: {type: integer, minimum: 0, maximum: 100}}
      required: [room, percent]
  - name: set_timer
    description: Start a countdown timer.
    parameters: {type: object, properties: {minutes: {type: integer}, label: {type: string}}, required: [minutes]}
  - name: get_weather
    description: Get the forecast for a city.
    parameters: {type: object, properties: {city: {type: string}, day: {type: string, format: date}}, required: [city]}
  - name: send_message
    description: Send a text message to a person.
    parameters: {type: object, properties: {recipient: {type: string}, body: {type: string}}, required: [recipient, body]}
  - name: set_fan_speed
    description: Set the speed of the ceiling fan.
    parameters: {type: object, properties: {speed: {enum: [low, medium, high]}}, required: [speed]}
cases:
  - {query: dim the living room to 30, calls: [{name: set_brightness, arguments: {room: living room, percent: 30}}]}
  - {query: set a timer for twelve minutes, calls: [{name: set_timer, arguments: {minutes: 12}}]}
  - query: what will the weather be in Lisbon tomorrow
    calls: [{name: get_weather, arguments: {city: Lisbon, day: 2027-03-10}}]
  - query: tell Sam that the train is running ten minutes late
    calls: [{name: send_message, arguments: {recipient: Sam, body: the train is running ten minutes late}}]
  - query: put the fan on low and dim the bedroom to 10 percent
    kind: parallel
    calls: [{name: set_fan_speed, arguments: {speed: low}}, {name: set_brightness, arguments: {room: bedroom, percent: 10}}]
  - {query: how far away is the moon, kind: offtopic, calls: []}
