asyncapi: 3.0.0
info:
  title: Events of view
  version: '1'
  description: Follows the balances and the transfers.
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
  AccountCredited:
    address: AccountCredited
    messages: { AccountCredited: { $ref: 'events.yaml#/messages/AccountCredited' } }
  AccountRefunded:
    address: AccountRefunded
    messages: { AccountRefunded: { $ref: 'events.yaml#/messages/AccountRefunded' } }
  MoneyTransferCreated:
    address: MoneyTransferCreated
    messages: { MoneyTransferCreated: { $ref: 'events.yaml#/messages/MoneyTransferCreated' } }
  DebitRecorded:
    address: DebitRecorded
    messages: { DebitRecorded: { $ref: 'events.yaml#/messages/DebitRecorded' } }
  FailedDebitRecorded:
    address: FailedDebitRecorded
    messages: { FailedDebitRecorded: { $ref: 'events.yaml#/messages/FailedDebitRecorded' } }
  CreditRecorded:
    address: CreditRecorded
    messages: { CreditRecorded: { $ref: 'events.yaml#/messages/CreditRecorded' } }

operations:
  AccountOpened: { action: receive, channel: { $ref: '#/channels/AccountOpened' } }
  AccountDeleted: { action: receive, channel: { $ref: '#/channels/AccountDeleted' } }
  AccountDebited: { action: receive, channel: { $ref: '#/channels/AccountDebited' } }
  AccountCredited: { action: receive, channel: { $ref: '#/channels/AccountCredited' } }
  AccountRefunded: { action: receive, channel: { $ref: '#/channels/AccountRefunded' } }
  MoneyTransferCreated: { action: receive, channel: { $ref: '#/channels/MoneyTransferCreated' } }
  DebitRecorded: { action: receive, channel: { $ref: '#/channels/DebitRecorded' } }
  FailedDebitRecorded: { action: receive, channel: { $ref: '#/channels/FailedDebitRecorded' } }
  CreditRecorded: { action: receive, channel: { $ref: '#/channels/CreditRecorded' } }
