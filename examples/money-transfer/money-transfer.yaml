# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Money transfer

roles:
  accounts: { contract: contracts/accounts.yaml }
  transfers: { contract: contracts/transfers.yaml }
  view: { contract: contracts/view.yaml }

services:
  accounts:
    module: dist/accounts.js
    env: { BROKER_URL: '${events.url}' }
  transfers:
    module: dist/transfers.js
    env: { BROKER_URL: '${events.url}' }
  view:
    module: dist/view.js
    env: { BROKER_URL: '${events.url}' }

brokers:
  events:
    # An mqtt:// or amqp:// URL. Without one, the embedded broker.
    url: ${env.REHEARSAL_TEST_BROKER:-}
    schemas:
      '#': ../common/envelope.schema.json
      AccountOpened:
        required: [data]
        properties:
          data:
            type: object
            required: [accountId, title, balance]
            properties:
              accountId: { type: string }
              title: { type: string }
              balance: { type: number, minimum: 0, maximum: 1000000000 }
      AccountDeleted:
        required: [data]
        properties:
          data:
            type: object
            required: [accountId]
            properties:
              accountId: { type: string }
      MoneyTransferCreated: &transfer
        required: [data]
        properties:
          data:
            type: object
            required: [fromAccountId, toAccountId, amount]
            properties:
              fromAccountId: { type: string }
              toAccountId: { type: string }
              amount: { type: number, minimum: 0.01, maximum: 1000000000 }
      DebitRecorded: *transfer
      FailedDebitRecorded: *transfer
      CreditRecorded: *transfer
      FailedCreditRecorded: *transfer
      AccountDebited: &movement
        required: [data]
        properties:
          data:
            type: object
            required: [accountId, amount]
            properties:
              accountId: { type: string }
              amount: { type: number, minimum: 0.01, maximum: 1000000000 }
      AccountDebitFailed: *movement
      AccountCredited: *movement
      AccountCreditFailed: *movement
      AccountRefunded: *movement
