# A preset of the playground. Model-written and model-labelled.
tools:
  - name: set_brightness
    description: Dim or brighten the lights in a room.
    parameters:
      type: object
      properties: {room: {type: string}, percent: {type: integer, minimum: 0, maximum: 100}}
      required: [room, percent]
  - name: set_thermostat
    description: Set the heating's target temperature.
    parameters: {type: object, properties: {celsius: {type: number, minimum: 5, maximum: 30}}, required: [celsius]}
  - name: set_timer
    description: Start a countdown timer.
    parameters: {type: object, properties: {minutes: {type: integer}, label: {type: string}}, required: [minutes]}
  - name: play_music
    description: Play a song, an album or an artist.
    parameters: {type: object, properties: {query: {type: string}}, required: [query]}
cases:
  - {query: dim the living room to 30, calls: [{name: set_brightness, arguments: {room: living room, percent: 30}}]}
  - query: play Nina Simone and set a timer for half an hour
    calls: [{name: play_music, arguments: {query: Nina Simone}}, {name: set_timer, arguments: {minutes: 30}}]
  - {query: set the thermostat to 45 degrees, calls: []}
  - {query: who won the World Cup, calls: []}
