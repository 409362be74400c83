# yaml-language-server: $schema=../../schemas/choreography.schema.json
version: 1
name: Future Market
model: future-market.bpmn
tester: shopper

roles:
  shopper:
  customer: { contract: contracts/customer.wsdl }
  registry: { contract: contracts/registry.wsdl }
  supermarket: { contract: contracts/supermarket.wsdl }
  shipper: { contract: contracts/shipper.wsdl }
  # No service plays it, so it is always mocked. It accepts every payment unless a test says otherwise.
  bank: { contract: contracts/bank.yaml, fallback: sample }

services:
  registry:
    command: node dist/registry.js
  shipper:
    command: node dist/shipper.js
  customer:
    command: node dist/customer.js
    env:
      REGISTRY_URL: ${registry.url}
      SHIPPER_URL: ${shipper.url}
  north: &supermarket
    plays: supermarket
    command: node dist/supermarket.js
    env: &partners
      SHOP: north
      REGISTRY_URL: ${registry.url}
      SHIPPER_URL: ${shipper.url}
      BANK_URL: ${bank.url}
      ADVERTISED_URL: ${intercepted.url}
  south:
    <<: *supermarket
    env: { <<: *partners, SHOP: south }
  east:
    <<: *supermarket
    env: { <<: *partners, SHOP: east }

setUp:
  - { call: supermarket, operation: registerSupermarket }
