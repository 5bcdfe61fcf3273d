<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>larder-release-checks</artifactId>
  <name>Larder release checks</name>
  <description>Tests of the published jars and of the manual</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- Equinox names annotations that it does not ship. -->
    <lint.extra>,-classfile</lint.extra>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-annotations</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-micrometer</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-spring-boot-starter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-disk</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-redis</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.commonmark</groupId>
      <artifactId>commonmark</artifactId>
      <version>0.33.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.platform</groupId>
      <artifactId>org.eclipse.osgi</artifactId>
      <version>3.24.300</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <release.version>${project.version}</release.version>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
