<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: an import of this BOM must not bring in the versions that Larder builds with. -->
  <groupId>dev.larder</groupId>
  <artifactId>larder-bom</artifactId>
  <version>1.0.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Larder BOM</name>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.larder</groupId>
        <artifactId>larder</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.larder</groupId>
        <artifactId>larder-annotations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.larder</groupId>
        <artifactId>larder-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.larder</groupId>
        <artifactId>larder-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
