<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>larder-disk</artifactId>
  <name>Larder on disk</name>
  <description>Keeps the values of Larder's caches on disk, beyond the heap and across restarts</description>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder</artifactId>
    </dependency>
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
      <version>11.8.1</version>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <!-- The core's model and test helpers, which are not published. -->
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../core/src/test/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>dev/larder/disk/**</include>
                <include>dev/larder/model/Model.java</include>
                <include>dev/larder/model/ModelContract.java</include>
                <include>dev/larder/model/RealCache.java</include>
                <include>dev/larder/model/Subject.java</include>
                <include>dev/larder/testing/*.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The example covers the module path. -->
          <useModulePath>false</useModulePath>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- Nothing is exported, so the Javadoc is the module's own page. -->
          <sourceFileIncludes>module-info.java</sourceFileIncludes>
          <additionalOptions>--module dev.larder.disk</additionalOptions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
