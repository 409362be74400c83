# yaml-language-server: $schema=../../schemas/rules.schema.json
version: 1

x-labels:
  - &transfer { correlationId: { $bind: transfer } }
  - &movement { <<: *transfer, data: { amount: { $bind: amount } } }
  - &created { operation: MoneyTransferCreated, body: *movement }
  - &debited { operation: AccountDebited, body: *movement }
  - &refused { operation: AccountDebitFailed, body: *movement }
  - &credited { operation: AccountCredited, body: *movement }
  - &refunded { operation: AccountRefunded, body: *movement }

rules:
  - name: a transfer is debited or refused
    respondsTo: [{ anyOf: [*debited, *refused] }, *created]

  - name: no money is made
    precedes: [*debited, { anyOf: [*credited, *refunded] }]

  - name: no money is lost
    when: { points: { debit: *debited } }
    require:
      - points: { credit: *credited }
        order: [{ from: debit, to: credit }]
      - points: { refund: *refunded }
        order: [{ from: debit, to: refund }]

  - name: a transfer is debited once
    atMostOnce: *debited

  - name: a debit is paid out once
    atMostOnce: { anyOf: [*credited, *refunded] }
