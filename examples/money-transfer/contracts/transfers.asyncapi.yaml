asyncapi: 3.0.0
info:
  title: Events of transfers
  version: '1'
  description: Leads each transfer from step to step.
defaultContentType: application/json

channels:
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
  FailedCreditRecorded:
    address: FailedCreditRecorded
    messages: { FailedCreditRecorded: { $ref: 'events.yaml#/messages/FailedCreditRecorded' } }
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

operations:
  MoneyTransferCreated: { action: send, channel: { $ref: '#/channels/MoneyTransferCreated' } }
  DebitRecorded: { action: send, channel: { $ref: '#/channels/DebitRecorded' } }
  FailedDebitRecorded: { action: send, channel: { $ref: '#/channels/FailedDebitRecorded' } }
  CreditRecorded: { action: send, channel: { $ref: '#/channels/CreditRecorded' } }
  FailedCreditRecorded: { action: send, channel: { $ref: '#/channels/FailedCreditRecorded' } }
  AccountDebited: { action: receive, channel: { $ref: '#/channels/AccountDebited' } }
  AccountDebitFailed: { action: receive, channel: { $ref: '#/channels/AccountDebitFailed' } }
  AccountCredited: { action: receive, channel: { $ref: '#/channels/AccountCredited' } }
  AccountCreditFailed: { action: receive, channel: { $ref: '#/channels/AccountCreditFailed' } }
