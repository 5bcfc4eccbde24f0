# A preset of the playground. Model-written and model-labelled.
tools:
  - name: send_money
    description: Send money to a person.
    confirm: true
    parameters:
      type: object
      properties:
        recipient: {type: string}
        amount: {type: number, exclusiveMinimum: 0, maximum: 5000}
        note: {type: string, description: What it is for.}
      required: [recipient, amount]
  - name: get_balance
    description: Show how much is in an account.
    parameters: {type: object, properties: {account: {enum: [checking, savings]}}, required: [account]}
  - name: freeze_card
    description: Block the debit card.
cases:
  - query: send Noor $42.50 for concert tickets
    calls: [{name: send_money, arguments: {recipient: Noor, amount: 42.5, note: concert tickets}}]
  - {query: how much is in my savings, calls: [{name: get_balance, arguments: {account: savings}}]}
  - {query: send some money to Felix, calls: []}
  - {query: don't freeze my card, calls: []}
