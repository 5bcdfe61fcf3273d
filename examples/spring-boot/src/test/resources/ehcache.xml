<?xml version="1.0" encoding="UTF-8"?>
<config xmlns="http://www.ehcache.org/v3" xmlns:jsr107="http://www.ehcache.org/v3/jsr107">
  <service>
    <jsr107:defaults enable-statistics="true"/>
  </service>

  <cache alias="books">
    <key-type>java.lang.Integer</key-type>
    <value-type>dev.larder.examples.spring.Book</value-type>
    <expiry>
      <ttl unit="minutes">10</ttl>
    </expiry>
    <heap unit="entries">1</heap>
  </cache>
</config>
