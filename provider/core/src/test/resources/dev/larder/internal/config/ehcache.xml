<?xml version="1.0" encoding="UTF-8"?>
<config xmlns="http://www.ehcache.org/v3"
        xmlns:jsr107="http://www.ehcache.org/v3/jsr107"
        xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:schemaLocation="http://www.ehcache.org/v3 absent.xsd">
  <service>
    <jsr107:defaults default-template="small" enable-statistics="true">
      <jsr107:cache name="baskets" template="roomy"/>
    </jsr107:defaults>
  </service>
  <cache-template name="small">
    <expiry><ttl unit="minutes">2</ttl></expiry>
    <heap unit="entries">20</heap>
  </cache-template>
  <cache-template name="roomy">
    <key-type>java.lang.String</key-type>
    <expiry><tti>90</tti></expiry>
    <resources><heap>5000</heap></resources>
    <jsr107:mbeans enable-management="true"/>
  </cache-template>
  <cache alias="bücher" uses-template="roomy">
    <value-type>java.util.List</value-type>
    <heap unit="MB">8</heap>
  </cache>
  <cache alias="com.shop.Country" uses-template="small">
    <expiry><none/></expiry>
    <jsr107:mbeans enable-statistics="false"/>
  </cache>
  <cache alias="plain">
    <heap>7</heap>
  </cache>
</config>
