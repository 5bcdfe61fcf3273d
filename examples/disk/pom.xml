<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-examples</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>larder-example-disk</artifactId>
  <name>Larder example: disk</name>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-disk</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Runs the example straight after compiling it, so that nothing has to be installed first. -->
    <profile>
      <id>warm-restart</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>exec</goal>
                </goals>
                <phase>compile</phase>
              </execution>
            </executions>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-classpath</argument>
                <classpath/>
                <argument>dev.larder.examples.disk.WarmRestart</argument>
                <argument>${project.build.directory}/cache</argument>
              </arguments>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
