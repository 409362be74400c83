# yaml-language-server: $schema=../../schemas/rules.schema.json
version: 1

x-labels:
  - &pay { to: bank, operation: pay, body: { orderId: { $bind: order } } }
  - &paid { status: 201, answers: *pay }
  - &ship { to: shipper, operation: setDeliveryData, body: { order: { orderId: { $bind: order } } } }

rules:
  - name: nothing ships unpaid
    precedes: [*paid, *ship]

  - name: what is paid for is shipped
    respondsTo: [*ship, *paid]

  - name: an order is charged once
    atMostOnce: *pay

  - name: an order ships once
    atMostOnce: *ship

  - name: the bank is asked for no more than the receipt says
    when:
      points:
        receipt:
          kind: response
          from: supermarket
          operation: purchase
          body: { orderId: { $bind: order }, total: { $bind: total } }
    require:
      - points:
          charge: { allOf: [*pay, { body: { amount: { $bind: amount } } }] }
        order: [{ from: charge, to: receipt }]
        where: amount <= total
