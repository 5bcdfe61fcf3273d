<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>larder-examples</artifactId>
  <name>Larder examples</name>
  <packaging>pom</packaging>

  <modules>
    <module>basics</module>
    <module>guice</module>
    <module>spring-boot</module>
    <module>hibernate</module>
    <module>redis</module>
    <module>disk</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>
</project>
