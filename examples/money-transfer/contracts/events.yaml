# The messages that the roles' AsyncAPI documents share.
# The correlation id is the transfer's id, or the account's where there is no transfer.
messages:
  AccountOpened:
    name: AccountOpened
    summary: An account has its first balance.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: AccountOpened }
            data: { $ref: '#/schemas/OpenedAccount' }
  AccountDeleted:
    name: AccountDeleted
    summary: An account takes part in no more transfers.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: AccountDeleted }
            data: { $ref: '#/schemas/DeletedAccount' }
  MoneyTransferCreated:
    name: MoneyTransferCreated
    summary: Asks for the payer to be debited.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: MoneyTransferCreated }
            data: { $ref: '#/schemas/Transfer' }
  DebitRecorded:
    name: DebitRecorded
    summary: Asks for the payee to be credited.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: DebitRecorded }
            data: { $ref: '#/schemas/Transfer' }
  FailedDebitRecorded:
    name: FailedDebitRecorded
    summary: The transfer has failed, and no money has moved.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: FailedDebitRecorded }
            data: { $ref: '#/schemas/Transfer' }
  CreditRecorded:
    name: CreditRecorded
    summary: The transfer is complete.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: CreditRecorded }
            data: { $ref: '#/schemas/Transfer' }
  FailedCreditRecorded:
    name: FailedCreditRecorded
    summary: Asks for the payer to be refunded.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: FailedCreditRecorded }
            data: { $ref: '#/schemas/Transfer' }
  AccountDebited:
    name: AccountDebited
    summary: The payer has paid.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: AccountDebited }
            data: { $ref: '#/schemas/Movement' }
  AccountDebitFailed:
    name: AccountDebitFailed
    summary: The payer is unknown, closed or short of money.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: AccountDebitFailed }
            data: { $ref: '#/schemas/Movement' }
  AccountCredited:
    name: AccountCredited
    summary: The payee has been paid.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: AccountCredited }
            data: { $ref: '#/schemas/Movement' }
  AccountCreditFailed:
    name: AccountCreditFailed
    summary: The payee is unknown or closed.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: AccountCreditFailed }
            data: { $ref: '#/schemas/Movement' }
  AccountRefunded:
    name: AccountRefunded
    summary: The payer has the money back.
    payload:
      allOf:
        - $ref: '../../common/envelope.schema.json'
        - required: [data]
          properties:
            type: { const: AccountRefunded }
            data: { $ref: '#/schemas/Movement' }

schemas:
  OpenedAccount:
    type: object
    required: [accountId, title, balance]
    properties:
      accountId: { type: string }
      title: { type: string }
      balance: { type: number, minimum: 0, maximum: 1000000000 }
  DeletedAccount:
    type: object
    required: [accountId]
    properties:
      accountId: { type: string }
  Transfer:
    type: object
    required: [fromAccountId, toAccountId, amount]
    properties:
      fromAccountId: { type: string }
      toAccountId: { type: string }
      amount: { type: number, minimum: 0.01, maximum: 1000000000 }
  Movement:
    type: object
    required: [accountId, amount]
    properties:
      accountId: { type: string }
      amount: { type: number, minimum: 0.01, maximum: 1000000000 }
