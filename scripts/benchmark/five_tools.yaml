# Requests of about a dozen words, for the tools of `needle bench`. Model-written and model-labelled.
name: five_tools
system: "date: 2027-03-09 Tue 14:30; locale: en-US"
tools: ../../python/needle/cli/bench.yaml
cases:
  - query: could you please dim the lights in the living room to 30 percent
    calls: [{name: set_brightness, arguments: {room: living room, percent: 30}}]
  - query: it is too dark in here, bring the kitchen up to 85
    calls: [{name: set_brightness, arguments: {room: kitchen, percent: 85}}]
  - query: I am going to lie down, start a timer for twelve minutes
    calls: [{name: set_timer, arguments: {minutes: 12}}]
  - query: set a timer for an hour and a half and call it laundry
    calls: [{name: set_timer, arguments: {minutes: 90, label: laundry}}]
  - query: what is the weather going to be like in Lisbon tomorrow, please
    calls: [{name: get_weather, arguments: {city: Lisbon, day: 2027-03-10}}]
  - query: I am flying to Oslo on Friday, can you get the forecast
    calls: [{name: get_weather, arguments: {city: Oslo, day: 2027-03-12}}]
  - query: tell Sam that the train is running about ten minutes late again
    calls: [{name: send_message, arguments: {recipient: Sam, body: the train is running about ten minutes late again}}]
  - query: send a message to Priya saying I left the keys under the mat
    calls: [{name: send_message, arguments: {recipient: Priya, body: I left the keys under the mat}}]
  - query: it is getting stuffy, so turn the ceiling fan up to high
    calls: [{name: set_fan_speed, arguments: {speed: high}}]
  - query: put the fan on low and dim the bedroom to 10 percent
    kind: parallel
    calls: [{name: set_fan_speed, arguments: {speed: low}}, {name: set_brightness, arguments: {room: bedroom, percent: 10}}]
  - query: check the weather in Denver and set a timer for 20 minutes
    kind: parallel
    calls: [{name: get_weather, arguments: {city: Denver}}, {name: set_timer, arguments: {minutes: 20}}]
  - query: do you happen to know how far away the moon is from here
    kind: offtopic
    calls: []
