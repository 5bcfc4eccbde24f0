# A preset of the playground. Model-written and model-labelled.
system: "date: 2027-03-09 Tue 14:30; locale: en-US"
tools:
  - name: create_event
    description: Add an event to the calendar.
    parameters:
      type: object
      properties: {title: {type: string}, start: {type: string, format: date-time}, duration_minutes: {type: integer}}
      required: [title, start]
  - name: search_contact
    description: Find a contact by name. Returns the contact_id.
    parameters: {type: object, properties: {name: {type: string}}, required: [name]}
  - name: send_message
    description: Send a text message to a contact.
    parameters:
      type: object
      properties: {contact_id: {type: string, description: The id from search_contact.}, body: {type: string}}
      required: [contact_id, body]
cases:
  - query: schedule a design review on Friday at 2pm for 45 minutes
    calls: [{name: create_event, arguments: {title: design review, start: "2027-03-12T14:00:00", duration_minutes: 45}}]
  - {query: message Tomás that the demo is ready, calls: [{name: search_contact, arguments: {name: Tomás}}]}
  - {query: put the budget meeting in my calendar, calls: []}
