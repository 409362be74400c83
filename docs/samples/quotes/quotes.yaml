version: 1
roles:
  shop: { contract: shop.openapi.yaml }
  post:
services:
  shop:
    module: shop.cjs
    env: { POST_URL: '${post.url}' }
  post:
    module: post.cjs
