<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>larder-tck-runner</artifactId>
  <name>Larder TCK runner</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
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
      <artifactId>larder-redis</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.inject</groupId>
      <artifactId>guice</artifactId>
      <version>${guice.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jboss.weld.se</groupId>
      <artifactId>weld-se-core</artifactId>
      <version>${weld.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>javax.cache</groupId>
      <artifactId>cache-tests</artifactId>
      <version>${cache-api.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>javax.cache</groupId>
      <artifactId>cache-tests</artifactId>
      <version>${cache-api.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.hamcrest</groupId>
      <artifactId>hamcrest-library</artifactId>
      <version>1.3</version>
      <scope>test</scope>
    </dependency>
    <!-- The TCK asks for JUnit 4.11, which is too old for the JUnit Platform. -->
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.vintage</groupId>
      <artifactId>junit-vintage-engine</artifactId>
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
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The TCK keeps static state, so each run has a JVM of its own. -->
          <reuseForks>false</reuseForks>
          <systemPropertyVariables>
            <!-- The TCK's servers deserialise whatever arrives, and by default listen on a public interface. -->
            <org.jsr107.tck.support.server.address>127.0.0.1</org.jsr107.tck.support.server.address>
            <javax.cache.CacheManager>dev.larder.LarderCacheManager</javax.cache.CacheManager>
            <javax.cache.Cache>dev.larder.LarderCache</javax.cache.Cache>
            <javax.cache.Cache.Entry>dev.larder.LarderEntry</javax.cache.Cache.Entry>
            <java.util.logging.config.file>${project.build.testOutputDirectory}/logging.properties</java.util.logging.config.file>
            <junit.vintage.discovery.issue.reporting.enabled>false</junit.vintage.discovery.issue.reporting.enabled>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
