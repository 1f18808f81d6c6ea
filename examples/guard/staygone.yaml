sources:
  shop:
    type: postgres
    url: "${SHOP_URL}"
    table: categories
    text: name
    feed_every: off
    guard: {generation: generation}
