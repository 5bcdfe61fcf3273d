<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-examples</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>larder-example-redis</artifactId>
  <name>Larder example: redis</name>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder</artifactId>
    </dependency>
  </dependencies>
</project>
