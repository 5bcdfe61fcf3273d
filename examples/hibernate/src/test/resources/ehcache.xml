<?xml version="1.0" encoding="UTF-8"?>
<config xmlns="http://www.ehcache.org/v3" xmlns:jsr107="http://www.ehcache.org/v3/jsr107">
  <service>
    <jsr107:defaults default-template="region" enable-statistics="true"/>
  </service>

  <cache-template name="region">
    <expiry>
      <ttl unit="minutes">30</ttl>
    </expiry>
    <heap unit="entries">1</heap>
  </cache-template>

  <cache alias="dev.larder.examples.hibernate.Book" uses-template="region">
    <heap unit="entries">2</heap>
  </cache>
</config>
