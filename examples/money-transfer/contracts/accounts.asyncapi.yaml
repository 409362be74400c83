asyncapi: 3.0.0
info:
  title: Events of accounts
  version: '1'
  description: Moves money as the transfers ask.
defaultContentType: application/json

channels:
  AccountOpened:
    address: AccountOpened
    messages: { AccountOpened: { $ref: 'events.yaml#/messages/AccountOpened' } }
  AccountDeleted:
    address: AccountDeleted
    messages: { AccountDeleted: { $ref: 'events.yaml#/messages/AccountDeleted' } }
  AccountDebited:
    address: AccountDebited
    messages: { AccountDebited: { $ref: 'events.yaml#/messages/AccountDebited' } }
  AccountDebitFailed:
    address: AccountDebitFailed
    messages: { AccountDebitFailed: { $ref: 'events.yaml#/messages/AccountDebitFailed' } }
  AccountCredited:
    address: AccountCredited
    messages: { AccountCredited: { $ref: 'events.yaml#/messages/AccountCredited' } }
  AccountCreditFailed:
    address: AccountCreditFailed
    messages: { AccountCreditFailed: { $ref: 'events.yaml#/messages/AccountCreditFailed' } }
  AccountRefunded:
    address: AccountRefunded
    messages: { AccountRefunded: { $ref: 'events.yaml#/messages/AccountRefunded' } }
  MoneyTransferCreated:
    address: MoneyTransferCreated
    messages: { MoneyTransferCreated: { $ref: 'events.yaml#/messages/MoneyTransferCreated' } }
  DebitRecorded:
    address: DebitRecorded
    messages: { DebitRecorded: { $ref: 'events.yaml#/messages/DebitRecorded' } }
  FailedCreditRecorded:
    address: FailedCreditRecorded
    messages: { FailedCreditRecorded: { $ref: 'events.yaml#/messages/FailedCreditRecorded' } }

operations:
  AccountOpened: { action: send, channel: { $ref: '#/channels/AccountOpened' } }
  AccountDeleted: { action: send, channel: { $ref: '#/channels/AccountDeleted' } }
  AccountDebited: { action: send, channel: { $ref: '#/channels/AccountDebited' } }
  AccountDebitFailed: { action: send, channel: { $ref: '#/channels/AccountDebitFailed' } }
  AccountCredited: { action: send, channel: { $ref: '#/channels/AccountCredited' } }
  AccountCreditFailed: { action: send, channel: { $ref: '#/channels/AccountCreditFailed' } }
  AccountRefunded: { action: send, channel: { $ref: '#/channels/AccountRefunded' } }
  MoneyTransferCreated: { action: receive, channel: { $ref: '#/channels/MoneyTransferCreated' } }
  DebitRecorded: { action: receive, channel: { $ref: '#/channels/DebitRecorded' } }
  FailedCreditRecorded: { action: receive, channel: { $ref: '#/channels/FailedCreditRecorded' } }
