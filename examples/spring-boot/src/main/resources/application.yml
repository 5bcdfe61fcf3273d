spring.main.banner-mode: "off"
logging.level.root: warn
---
spring.config.activate.on-profile: "!without-starter"
larder:
  defaults:
    max-entries: 1000
  caches:
    books:
      max-entries: 5000
      expiry.time: 10m
    paths:
      expiry: { policy: sliding, time: 1h }
    reviews:
      refresh-after: 1m
      expiry.time: 1h
---
# The same application on Larder as a plain JCache provider, which Spring Boot sets up itself.
spring.config.activate.on-profile: without-starter
spring:
  autoconfigure.exclude: dev.larder.spring.LarderAutoConfiguration
  cache:
    cache-names: stock
    jcache:
      config: classpath:bookshop.conf
      provider: dev.larder.LarderCachingProvider
