version: 1
roles:
  shop: { contract: shop.openapi.yaml }
  bank: { contract: bank.openapi.yaml }
services:
  shop:
    module: shop.cjs
    env:
      BANK_URL: ${bank.url}
      OWN_URL: ${intercepted.url}
  bank:
    module: bank.cjs
