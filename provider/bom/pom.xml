<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: an import of this BOM must not bring in the versions that Larder builds with. -->
  <groupId>dev.larder</groupId>
  <artifactId>larder-bom</artifactId>
  <version>1.0.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Larder BOM</name>
  <description>One version for all of Larder's modules</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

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
        <artifactId>larder-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.larder</groupId>
        <artifactId>larder-disk</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.larder</groupId>
        <artifactId>larder-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
