larder:
  defaults:
    maxEntries: 100
  caches:
    booksByIsbn:
      expiry: { policy: sliding, time: "${shop.idle:5m}", at-most: 1h }
    com.shop.Order$Line:
      max_bytes: 1MiB
    "[com.shop.redis]":
      max-entries: 7
---
spring.config.activate.on-profile: large
larder.caches.booksByIsbn.max-entries: 9000
